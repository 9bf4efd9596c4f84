// Decides which worker gets which jobs: whichever would finish them first. It has no clock and no lock.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "host/scheduler/speed_estimate.h"

namespace warpside {

// Workers with equal devices, which learn from one another.
struct GroupProfile : DeviceProfile {
  size_t workers;
};

// What is left of a running batch.
struct Load {
  Kind kind;
  size_t jobs;
  double cost;
  bool has_only_stragglers = false;
};

// Some jobs of one kind.
struct Demand {
  Kind kind;
  size_t jobs;
  double cost_of_job;
};

// Plans use only this share of the time to a deadline, since estimates err.
inline constexpr double kPlannedShare = 0.8;

class Policy {
 public:
  // Workers are numbered from zero, group by group.
  explicit Policy(const std::vector<GroupProfile>& groups);
  void add_group(const GroupProfile& group);

  [[nodiscard]] const DeviceProfile& profile(size_t worker) const { return groups_[workers_[worker].group]; }
  [[nodiscard]] bool is_working(size_t worker) const { return workers_[worker].is_working; }
  [[nodiscard]] bool has_workers() const;
  [[nodiscard]] bool has_workers_for(const Kind& kind) const;
  [[nodiscard]] bool is_idle() const;
  [[nodiscard]] bool has_measured(const Kind& kind) const;

  void set_loads(size_t worker, std::vector<Load> loads) { workers_[worker].loads = std::move(loads); }
  void add_load(size_t worker, const Load& load) { workers_[worker].loads.push_back(load); }
  void learn(size_t worker, const Kind& kind, const Measurement& measured, Time now) {
    speed(worker, kind).learn(measured, now);
  }
  // As SpeedEstimate does, unless a batch of the kind is running, which will bring news.
  void forget_stalls(const Kind& kind, Time now);
  // With the last required worker, all the others retire too.
  void retire(size_t worker);

  // The part of a queue that this worker should start now. Others will finish the jobs before it sooner.
  Range share(size_t worker, const Demand& queued);

  // The most of these jobs that a call with `time` left can be among on this worker. It is zero if
  // only another worker can be in time, and less than a pack if only that is.
  size_t largest_batch_in_time(size_t worker, const Demand& queued, Seconds time);

  // Whether all workers together would finish these jobs within `time`, with their loads or without.
  bool can_finish(const Demand& demand, Seconds time, bool with_loads);

 private:
  struct Worker {
    size_t group;
    bool is_working = true;
    std::vector<Load> loads{};
  };

  // A worker's loads as a new batch of some kind would meet them.
  struct WorkAhead {
    size_t jobs = 0;  // of that kind, like the backlog
    double backlog = 0;
    double turns = 1;  // The other kinds take equal shares of the worker's time.
  };

  [[nodiscard]] bool takes(size_t worker, const Kind& kind) const {
    return is_working(worker) && profile(worker).takes(kind);
  }
  SpeedEstimate& speed(size_t worker, const Kind& kind);
  [[nodiscard]] WorkAhead work_ahead(size_t worker, const Kind& kind) const;
  [[nodiscard]] size_t room(size_t worker, const Demand& queued) const;
  [[nodiscard]] size_t part_among_idle(size_t worker, const Demand& queued) const;
  Seconds time_for(size_t worker, const Demand& demand);
  size_t jobs_within(size_t worker, const Demand& demand, Seconds time);
  size_t jobs_alone_within(size_t worker, const Demand& demand, Seconds time);
  size_t jobs_of_others_within(size_t worker, const Demand& demand, Seconds time);

  std::deque<GroupProfile> groups_;
  std::vector<Worker> workers_;
  std::map<std::pair<size_t, Kind>, SpeedEstimate> speeds_;  // by group, and by kind without its size
};

}  // namespace warpside
