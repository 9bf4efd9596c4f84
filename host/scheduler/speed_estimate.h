// How fast the devices of one group do one kind of job.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>

#include "host/scheduler/call.h"

namespace warpside {

// What is known of a device before it has run anything.
struct DeviceProfile {
  size_t lanes;  // jobs that run in step
  size_t width;  // jobs that it runs about as fast as one
  size_t largest_batch;
  // Whether all its batches that run the same code share each round. Otherwise they take turns.
  bool merges;
  double seconds_per_cost;  // a guess, for one pack
  // Up to so many jobs of a program run one by one, and in less time than a pack. Null if none ever do.
  std::function<size_t(const Program&)> most_alone{};
  // If any device is required, the others stop when the last of those has failed.
  bool is_required = false;
  // Whether it leaves a kind of job to other devices. Null if it takes all.
  std::function<bool(const Kind&)> declines{};

  [[nodiscard]] bool takes(const Kind& kind) const { return !declines || !declines(kind); }
  [[nodiscard]] size_t most_alone_of(const Kind& kind) const {
    return most_alone ? most_alone(kind.program) : 0;
  }
  // Whether batches of these kinds wait for one another or share their rounds, rather than take turns.
  [[nodiscard]] bool share_turns(const Kind& a, const Kind& b) const {
    return merges ? a.without_size() == b.without_size() : a == b;
  }
  [[nodiscard]] size_t in_whole_packs(size_t jobs) const { return (jobs + lanes - 1) / lanes * lanes; }
};

// What a batch got done.
struct Measurement {
  size_t jobs = 0;
  double cost = 0;
  size_t peak_jobs = 0;  // the most jobs in any of its rounds, those of other batches included
  Seconds elapsed{};     // in its rounds
  Seconds busy{};        // its share of that
};

class SpeedEstimate {
 public:
  SpeedEstimate(const DeviceProfile& profile, const Kind& kind);

  void learn(const Measurement& measured, Time now);
  // An estimate that no batch has borne out for a while goes back to the lowest that it has been, and counts
  // as unmeasured. It may come from a stall, and calls that it refuses cannot correct it.
  void forget_stalls(Time now);
  [[nodiscard]] bool is_measured() const { return latency_.samples + throughput_.samples > 0; }

  // How long one device needs for `jobs` of the given cost each, after a backlog of the given cost.
  [[nodiscard]] Seconds time_for(size_t jobs, double cost, double backlog) const;
  // The inverse: the most jobs, in whole packs, that take less than `time`.
  [[nodiscard]] size_t jobs_within(Seconds time, double cost, double backlog) const;
  // The most jobs, fewer than a pack, that it runs one by one in less than `time`.
  [[nodiscard]] size_t jobs_alone_within(Seconds time, double cost) const;

 private:
  // Seconds for a unit of cost.
  struct Estimate {
    double value;
    int samples = 0;
    double lowest = std::numeric_limits<double>::infinity();
    Time confirmed{};  // by a sample that was not much faster

    void add(double sample, Time now);
    void forget_stall(Time now);
  };

  DeviceProfile profile_;
  size_t most_alone_;
  Estimate latency_;     // of a pack on a device that is not full
  Estimate throughput_;  // of all jobs on one that is
};

}  // namespace warpside
