#include "cli/progress.h"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <utility>

namespace warpside::cli {

Progress::Progress(std::string label, size_t total) : label_(std::move(label)), total_(total) {}

void Progress::advance(size_t jobs) {
  done_ += jobs;
  const auto now = Clock::now();
  if (now - shown_at_ < std::chrono::milliseconds(100) || isatty(STDERR_FILENO) == 0) return;
  const double rate = static_cast<double>(done_) / std::chrono::duration<double>(now - start_).count();
  fmt::print(stderr, "\r{}: {}{} jobs, {:.0f} a second\x1b[K", label_, done_,
             total_ > 0 ? fmt::format(" of {}", total_) : "", rate);
  shown_at_ = now;
  visible_ = true;
}

Progress::~Progress() {
  if (visible_) std::fputs("\r\x1b[K", stderr);
}

}  // namespace warpside::cli
