#include "host/scheduler/pace.h"

#include <algorithm>
#include <cmath>

namespace warpside {

Pace::Pace(const Profile& profile, const Kind& kind)
    : profile_(profile),
      most_alone_(profile.most_alone_of(kind)),
      latency_{profile.seconds_per_cost / static_cast<double>(std::max<size_t>(most_alone_, 1))},
      throughput_{profile.seconds_per_cost / static_cast<double>(profile.width)} {}

// A geometric mean of recent samples. One stall must not make a device look so slow that it is never
// tried again, so no sample counts for more than a factor of four.
void Pace::Estimate::add(double sample) {
  samples = std::min(samples + 1, 5);
  value *= std::pow(std::clamp(sample / value, 0.25, 4.0), 1.0 / samples);
}

void Pace::learn(const Effort& effort) {
  if (effort.cost <= 0) return;
  const double each = effort.cost / static_cast<double>(effort.jobs);
  const double latency = effort.elapsed.count() / each;
  const bool is_like_lone = effort.crowd <= (most_alone_ > 0 ? 1 : profile_.width);
  if (is_like_lone || latency < latency_.value) latency_.add(latency);
  if (effort.crowd >= profile_.width) {
    const size_t jobs = profile_.merges ? effort.jobs : profile_.in_whole_packs(effort.jobs);
    throughput_.add(effort.busy.count() / (each * static_cast<double>(jobs)));
  }
}

Seconds Pace::time_for(size_t jobs, double cost, double backlog) const {
  const double total = backlog + static_cast<double>(profile_.in_whole_packs(jobs)) * cost;
  const bool has_room = total <= static_cast<double>(profile_.width) * cost;
  return Seconds(std::max(latency_.value * cost, has_room ? 0 : throughput_.value * total));
}

size_t Pace::jobs_within(Seconds time, double cost, double backlog) const {
  const double seconds = time.count() * (1 - 1e-9);  // Rounding must not turn a tie into a win.
  if (seconds <= latency_.value * cost) return 0;
  const double total = std::max(static_cast<double>(profile_.width), seconds / throughput_.value / cost);
  return static_cast<size_t>(std::clamp(total - backlog / cost, 0.0, 1e12)) / profile_.lanes * profile_.lanes;
}

}  // namespace warpside
