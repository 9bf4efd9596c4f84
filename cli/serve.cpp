// The serve command.
#include <csignal>

#include "cli/commands.h"
#include "service/log.h"

namespace warpside::cli {

bool serve(const ServerOptions& options) {
  // Blocked before any thread starts, so that they all inherit the mask and only sigwait sees these.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);  // A log that nobody reads must not cost accepted calls.
  {
    const Server server(options);
    int received = 0;
    sigwait(&signals, &received);
    log::info("stopping", "finishing the calls in flight; a second signal ends them");
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  }
  log::info("stopped", "the server has stopped");
  return true;
}

}  // namespace warpside::cli
