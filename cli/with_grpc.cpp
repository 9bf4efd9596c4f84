#include <sys/prctl.h>

#include <cerrno>

#include "cli/grpc.h"
#include "cli/session.h"
#include "service/client.h"

namespace warpside::cli {

// ps and killall are to know the process by the name under which it was started.
void require_grpc(char** /*argv*/) { prctl(PR_SET_NAME, program_invocation_short_name); }

std::unique_ptr<Remote> connect(const Target& target) {
  return std::make_unique<Client>(target.server, target.tls, target.server_name);
}

}  // namespace warpside::cli
