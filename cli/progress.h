#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace warpside::cli {

// One line on standard error that counts finished jobs, shown only if that is a terminal.
class Progress {
 public:
  // A total of zero is unknown.
  Progress(std::string label, size_t total);
  ~Progress();

  void advance(size_t jobs);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  size_t total_;
  size_t done_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_at_ = start_;
  bool visible_ = false;
};

}  // namespace warpside::cli
