// The serve command.
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>

#include "cli/commands.h"

namespace warpside::cli {

bool serve(const ServerOptions& options) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("warpside"));
  // Blocked before any thread starts, so that they all inherit the mask and only sigwait sees these.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const Server server(options);
  if (!server.metrics_address().empty())
    spdlog::info("metrics at http://{}/metrics", server.metrics_address());
  spdlog::info("listening on {} with {}", server.address(), server.info().backend);
  int received = 0;
  sigwait(&signals, &received);
  spdlog::info("finishing the calls in flight; a second signal ends them");
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  return true;
}

}  // namespace warpside::cli
