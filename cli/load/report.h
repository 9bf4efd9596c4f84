// The outcome of a load test, as text, JSON and a plot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace warpside::cli {

// A histogram whose buckets are 1% wide, so that memory does not grow with the test.
class Latencies {
 public:
  void add(double milliseconds);
  [[nodiscard]] size_t count() const { return count_; }
  // The time that this share of the calls took at most. Zero if there are none.
  [[nodiscard]] double percentile(double share) const;

 private:
  std::map<int, size_t> buckets_;
  size_t count_ = 0;
};

struct StageReport {
  bool is_open_loop = false;
  size_t level = 0;  // calls a second, or calls in flight
  size_t call_size = 0;
  double seconds = 0;  // until the last right answer, or the stage's length if that is more
  size_t sent = 0;
  Latencies right{};
  Latencies refused{};
  size_t late = 0;
  size_t failed = 0;
  size_t wrong = 0;
  std::string first_failure{};

  [[nodiscard]] double items_per_second() const {
    return static_cast<double>(right.count() * call_size) / seconds;
  }
};

std::string text_heading();
std::string as_text(const StageReport& stage);
std::string as_json(std::span<const StageReport> stages);
// Latency against the rate of right answers.
std::string as_svg(std::span<const StageReport> stages);

}  // namespace warpside::cli
