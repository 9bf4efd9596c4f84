#include "host/scheduler/speed_estimate.h"

#include <algorithm>
#include <cmath>

namespace warpside {
namespace {

constexpr std::chrono::milliseconds kLongestUnconfirmed{1200};

}  // namespace

SpeedEstimate::SpeedEstimate(const DeviceProfile& profile, const Kind& kind)
    : profile_(profile),
      most_alone_(profile.most_alone_of(kind)),
      latency_{profile.seconds_per_cost},
      throughput_{profile.seconds_per_cost / static_cast<double>(profile.width)} {}

// A geometric mean of recent samples. One stall must not make a device look so slow that it is never
// tried again, so no sample counts for more than a factor of four.
void SpeedEstimate::Estimate::add(double sample, Time now) {
  if (2 * sample > value) confirmed = now;
  samples = std::min(samples + 1, 5);
  value *= std::pow(std::clamp(sample / value, 0.25, 4.0), 1.0 / samples);
  lowest = std::min(lowest, value);
}

void SpeedEstimate::Estimate::forget_stall(Time now) {
  if (now - confirmed < kLongestUnconfirmed) return;
  value = std::min(value, lowest);
  samples = 0;
}

void SpeedEstimate::forget_stalls(Time now) {
  latency_.forget_stall(now);
  throughput_.forget_stall(now);
}

void SpeedEstimate::learn(const Measurement& measured, Time now) {
  if (measured.cost <= 0) return;
  const double each = measured.cost / static_cast<double>(measured.jobs);
  double latency = measured.elapsed.count() / each;
  if (0 < measured.peak_jobs && measured.peak_jobs < most_alone_)
    latency *= static_cast<double>(most_alone_) / static_cast<double>(measured.peak_jobs);
  if (measured.peak_jobs <= profile_.width || latency < latency_.value) latency_.add(latency, now);
  if (measured.peak_jobs >= profile_.width) {
    const size_t jobs = profile_.merges ? measured.jobs : profile_.in_whole_packs(measured.jobs);
    throughput_.add(measured.busy.count() / (each * static_cast<double>(jobs)), now);
  }
}

Seconds SpeedEstimate::time_for(size_t jobs, double cost, double backlog) const {
  const double total = backlog + static_cast<double>(profile_.in_whole_packs(jobs)) * cost;
  const bool has_room = total <= static_cast<double>(profile_.width) * cost;
  return Seconds(std::max(latency_.value * cost, has_room ? 0 : throughput_.value * total));
}

size_t SpeedEstimate::jobs_within(Seconds time, double cost, double backlog) const {
  const double seconds = time.count() * (1 - 1e-9);  // Rounding must not turn a tie into a win.
  if (seconds <= latency_.value * cost) return 0;
  const double total = std::max(static_cast<double>(profile_.width), seconds / throughput_.value / cost);
  return static_cast<size_t>(std::clamp(total - backlog / cost, 0.0, 1e12)) / profile_.lanes * profile_.lanes;
}

size_t SpeedEstimate::jobs_alone_within(Seconds time, double cost) const {
  const double share_of_pack = std::clamp(time.count() / (latency_.value * cost), 0.0, 1.0);
  return static_cast<size_t>(share_of_pack * static_cast<double>(most_alone_));
}

}  // namespace warpside
