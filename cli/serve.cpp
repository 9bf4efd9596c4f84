// The serve command.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "cli/commands.h"
#include "cli/failure.h"
#include "service/log.h"

namespace warpside::cli {
namespace {

// Process 1 is deaf to a signal that it has no handler for, and so must exit by itself.
void end_at_once(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_UNBLOCK, &all, nullptr);
  raise(signal);
  _exit(128 + signal);
}

void raise_limit(int resource) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(resource, &limit);
}

void serve_until_signal(const ServerOptions& options, const sigset_t& signals) {
  const Server server(options);
  int received = 0;
  sigwait(&signals, &received);
  std::signal(SIGINT, end_at_once);
  std::signal(SIGTERM, end_at_once);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  log::info("stopping", "finishing the calls in flight; a second signal ends them");
}

}  // namespace

int serve(const std::function<ServerOptions()>& read_options) {
  // Blocked before any thread starts, so that they all inherit the mask and only sigwait sees these.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);  // A log that nobody reads must not cost accepted calls.
  raise_limit(RLIMIT_NOFILE);
  raise_limit(RLIMIT_MEMLOCK);
  log::capture_standard_error();
  try {
    serve_until_signal(read_options(), signals);
  } catch (const std::exception& error) {
    log::flush();  // What a library has said of the failure comes first.
    log::error("failed", cause_of(error));
    log::flush();
    return kCouldNotRun;
  }
  log::info("stopped", "the server has stopped");
  log::flush();
  return 0;
}

}  // namespace warpside::cli
