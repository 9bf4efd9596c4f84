#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace warpside {

// Returns false, at once, if a stop is requested.
inline bool sleep_until(std::chrono::steady_clock::time_point end, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_until(lock, stop, end, [&] { return stop.stop_requested(); });
}

}  // namespace warpside
