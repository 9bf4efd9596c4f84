#include "cli/failure.h"

#include <malloc.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <new>
#include <system_error>

#include "service/log.h"

namespace warpside::cli {
namespace {

// The shortest private key has 74 digits.
constexpr size_t kShortestHidden = 65;

// Many threads may fail at once, and the first speaks for all.
[[noreturn]] void exit_with_message(const char* message) {
  static std::atomic_flag has_begun;
  while (has_begun.test_and_set()) pause();
  if (!log::fatal(message)) {
    const auto part = [](const char* text) { return iovec{const_cast<char*>(text), std::strlen(text)}; };
    const std::array line{part("warpside: "), part(message), part("\n")};
    [[maybe_unused]] const ssize_t written = writev(STDERR_FILENO, line.data(), line.size());
  }
  _exit(kCouldNotRun);
}

}  // namespace

std::string without_keys(std::string_view message) {
  std::string safe;
  while (!message.empty()) {
    const size_t run = std::min(message.find_first_not_of("0123456789abcdefABCDEF,+-"), message.size());
    const size_t taken = std::max<size_t>(run, 1);
    safe += run >= kShortestHidden ? "[hidden, since it may be a key]" : message.substr(0, taken);
    message.remove_prefix(taken);
  }
  return safe;
}

// A thread of the standard library that cannot start gives no more than the system's words for EAGAIN.
std::string cause_of(const std::exception& error) {
  if (error.what() != std::generic_category().message(EAGAIN)) return without_keys(error.what());
  return std::string("cannot start a thread, for want of memory or of threads: ") + error.what();
}

// gRPC aborts when it gets no memory, and the command leaves no core dump that a signal would be good for.
void exit_when_resources_run_out() {
  // Each thread's own arena would take 64 MiB of addresses, at any moment, and leave none for the next
  // thread.
  if (rlimit addresses{}; getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): no thread has started.
  std::set_new_handler([] { exit_with_message("out of memory"); });
  std::signal(SIGABRT, [](int /*signal*/) {
    exit_with_message("a library has aborted, most likely for want of memory or of threads");
  });
}

}  // namespace warpside::cli
