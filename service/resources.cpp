#include "service/resources.h"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace warpside {

// Without /proc, those that are open already come out of the caller's reserve.
size_t free_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  std::error_code error;
  const auto open =
      static_cast<rlim_t>(std::distance(std::filesystem::directory_iterator("/proc/self/fd", error), {}));
  return limit.rlim_cur - std::min(open, limit.rlim_cur);
}

// Its pools have up to 32 and 16 threads, by the machine's cores, and there are some for timers, names and
// files.
void require_threads_for_grpc() {
  const unsigned cores = std::thread::hardware_concurrency();
  const size_t needed = std::clamp(cores, 4U, 32U) + std::clamp(cores / 2, 2U, 16U) + 12;
  std::vector<std::jthread> threads;
  std::promise<void> checked;  // It goes first, which lets the threads end.
  const std::shared_future<void> end = checked.get_future();
  try {
    while (threads.size() < needed) threads.emplace_back([end] { end.wait(); });
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        "cannot start the " + std::to_string(needed) +
        " threads that gRPC may need, for want of memory or of threads: " + error.what());
  }
}

}  // namespace warpside
