// The serve command.
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "cli/commands.h"
#include "cli/failure.h"
#include "service/log.h"

namespace warpside::cli {
namespace {

sem_t signalled;

// The first signal asks for an orderly stop, and the second ends the process. Process 1 is deaf to a signal
// that it has no handler for, and so must then exit by itself.
void on_signal(int signal) {
  static std::atomic_flag has_had_one;
  if (!has_had_one.test_and_set()) {
    sem_post(&signalled);
    return;
  }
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

void serve_until_signal(const ServerOptions& options) {
  const Server server(options);
  while (sem_wait(&signalled) != 0) {
  }
  log::info("stopping", "finishing the calls in flight; a second signal ends them");
}

}  // namespace

int serve(const std::function<ServerOptions()>& read_options) {
  sem_init(&signalled, 0, 0);
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  std::signal(SIGPIPE, SIG_IGN);  // A log that nobody reads must not cost accepted calls.
  raise_limit(RLIMIT_NOFILE);
  raise_limit(RLIMIT_MEMLOCK);
  log::capture_standard_error();
  try {
    serve_until_signal(read_options());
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
