#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "cli/commands.h"
#include "cli/grpc.h"
#include "cli/load/load.h"

namespace warpside::cli {
namespace {

[[noreturn]] void lacks_grpc() { throw std::logic_error("require_grpc has not been called"); }

}  // namespace

// Unlike argv[0], AT_EXECFN is always this program's path, and unlike /proc/self/exe it needs no mount.
void require_grpc(char** argv) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the string's address as a number.
  const auto* self = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  const std::filesystem::path other = std::filesystem::canonical(self).replace_filename("warpside-grpc");
  execv(other.c_str(), argv);
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          "serve and --server need " + other.string() + ", which cannot be run");
}

std::unique_ptr<Remote> connect(const Target& /*target*/) { lacks_grpc(); }

int serve(const std::function<ServerOptions()>& /*read_options*/) { lacks_grpc(); }

bool load(const Target& /*target*/, const LoadOptions& /*options*/) { lacks_grpc(); }

}  // namespace warpside::cli
