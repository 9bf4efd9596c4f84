#include "host/scheduler/policy.h"

#include <algorithm>

namespace warpside {

Policy::Policy(const std::vector<GroupProfile>& groups) {
  for (const GroupProfile& group : groups) add_group(group);
}

void Policy::add_group(const GroupProfile& group) {
  workers_.insert(workers_.end(), group.workers, {groups_.size()});
  groups_.push_back(group);
}

bool Policy::has_workers() const { return std::ranges::any_of(workers_, &Worker::is_working); }

bool Policy::has_workers_for(const Kind& kind) const {
  for (size_t worker = 0; worker < workers_.size(); worker++) {
    if (takes(worker, kind)) return true;
  }
  return false;
}

bool Policy::is_idle() const {
  return std::ranges::all_of(workers_, [](const Worker& worker) { return worker.loads.empty(); });
}

bool Policy::has_measured(const Kind& kind) const {
  return std::ranges::any_of(speeds_, [&](const auto& entry) {
    return entry.first.second == kind.without_size() && entry.second.is_measured();
  });
}

void Policy::forget_stalls(const Kind& kind, Time now) {
  for (const Worker& worker : workers_) {
    if (std::ranges::count(worker.loads, kind, &Load::kind) > 0) return;
  }
  for (auto& [key, speed] : speeds_) {
    if (key.second == kind.without_size()) speed.forget_stalls(now);
  }
}

void Policy::retire(size_t worker) {
  workers_[worker].is_working = false;
  workers_[worker].loads.clear();
  const auto is_required = [this](const Worker& one) {
    return one.is_working && groups_[one.group].is_required;
  };
  if (!profile(worker).is_required || std::ranges::any_of(workers_, is_required)) return;
  for (Worker& other : workers_) other.is_working = false;
}

SpeedEstimate& Policy::speed(size_t worker, const Kind& kind) {
  return speeds_.try_emplace({workers_[worker].group, kind.without_size()}, profile(worker), kind)
      .first->second;
}

Policy::WorkAhead Policy::work_ahead(size_t worker, const Kind& kind) const {
  const std::vector<Load>& loads = workers_[worker].loads;
  const DeviceProfile& device = profile(worker);
  WorkAhead work_ahead;
  for (auto load = loads.begin(); load != loads.end(); ++load) {
    const auto takes_its_turn = [&](const Load& other) { return device.share_turns(other.kind, load->kind); };
    if (device.share_turns(load->kind, kind)) {
      const size_t lanes = device.merges ? load->jobs : device.in_whole_packs(load->jobs);
      work_ahead.jobs += load->jobs;
      work_ahead.backlog += load->cost * static_cast<double>(lanes) / static_cast<double>(load->jobs);
    } else if (std::ranges::find_if(loads, takes_its_turn) == load) {
      work_ahead.turns++;
    }
  }
  return work_ahead;
}

// Where batches take turns, a new one only slows the others of its kind, and a thin one wastes its
// empty lanes. So it starts in whole packs, and only once those are down to stragglers.
size_t Policy::room(size_t worker, const Demand& queued) const {
  const DeviceProfile& device = profile(worker);
  if (queued.kind.is_heavy) {
    const bool holds_one =
        std::ranges::any_of(workers_[worker].loads, [](const Load& load) { return load.kind.is_heavy; });
    return holds_one ? 0 : std::min({queued.jobs, device.lanes, device.largest_batch});
  }
  const WorkAhead running = work_ahead(worker, queued.kind);
  if (running.jobs == 0 || device.merges)
    return std::min(queued.jobs, device.largest_batch - std::min(running.jobs, device.largest_batch));
  for (const Load& load : workers_[worker].loads) {
    if (load.kind == queued.kind && !load.has_only_stragglers) return 0;
  }
  return std::min(queued.jobs, device.largest_batch) / device.lanes * device.lanes;
}

Seconds Policy::time_for(size_t worker, const Demand& demand) {
  const WorkAhead running = work_ahead(worker, demand.kind);
  return running.turns *
         speed(worker, demand.kind).time_for(demand.jobs, demand.cost_of_job, running.backlog);
}

size_t Policy::jobs_within(size_t worker, const Demand& demand, Seconds time) {
  if (!takes(worker, demand.kind)) return 0;
  const WorkAhead running = work_ahead(worker, demand.kind);
  return speed(worker, demand.kind).jobs_within(time / running.turns, demand.cost_of_job, running.backlog);
}

size_t Policy::jobs_alone_within(size_t worker, const Demand& demand, Seconds time) {
  const WorkAhead running = work_ahead(worker, demand.kind);
  if (!takes(worker, demand.kind) || running.jobs > 0) return 0;
  return speed(worker, demand.kind).jobs_alone_within(time / running.turns, demand.cost_of_job);
}

size_t Policy::jobs_of_others_within(size_t worker, const Demand& demand, Seconds time) {
  size_t jobs = 0;
  for (size_t other = 0; other < workers_.size() && jobs < demand.jobs; other++) {
    if (other != worker) jobs += jobs_within(other, demand, time);
  }
  return jobs;
}

// Idle workers share out a queue that is so short that each one's part, run job by job, takes about half the
// time of a pack or less. Returns this worker's part, or zero.
size_t Policy::part_among_idle(size_t worker, const Demand& queued) const {
  if (!workers_[worker].loads.empty()) return 0;
  const auto idle = static_cast<size_t>(std::ranges::count_if(workers_, [&](const Worker& other) {
    return other.group == workers_[worker].group && other.is_working && other.loads.empty();
  }));
  const size_t part = (queued.jobs + idle - 1) / idle;
  return part <= (profile(worker).most_alone_of(queued.kind) + 1) / 2 ? part : 0;
}

// A pack is this worker's if jobs are still left when the others have done all that they can do sooner.
Range Policy::share(size_t worker, const Demand& queued) {
  const size_t lanes = profile(worker).lanes;
  const size_t most = room(worker, queued);
  if (most == 0 || !profile(worker).takes(queued.kind)) return {};
  const auto done_before = [&](size_t pack) {
    return jobs_of_others_within(worker, queued,
                                 time_for(worker, {queued.kind, pack * lanes + 1, queued.cost_of_job}));
  };
  const size_t skip = done_before(0);
  if (skip >= queued.jobs) return {};
  if (const size_t part = part_among_idle(worker, queued); part > 0) return {0, std::min(part, most)};

  size_t packs = 1;
  for (size_t too_many = (most + lanes - 1) / lanes + 1; packs + 1 < too_many;) {
    const size_t middle = (packs + too_many) / 2;
    ((middle - 1) * lanes + done_before(middle - 1) < queued.jobs ? packs : too_many) = middle;
  }
  return {skip, std::min({packs * lanes, most, queued.jobs - skip})};
}

size_t Policy::largest_batch_in_time(size_t worker, const Demand& queued, Seconds time) {
  if (jobs_within(worker, queued, time) > 0)
    return std::max(profile(worker).width, jobs_within(worker, queued, kPlannedShare * time));
  if (const size_t alone = jobs_alone_within(worker, queued, time); alone > 0) return alone;
  return jobs_of_others_within(worker, {queued.kind, 1, queued.cost_of_job}, time) > 0
             ? 0
             : profile(worker).width;
}

bool Policy::can_finish(const Demand& demand, Seconds time, bool with_loads) {
  size_t jobs = 0;
  for (size_t worker = 0; worker < workers_.size() && jobs < demand.jobs; worker++) {
    if (with_loads) {
      jobs += std::max(jobs_within(worker, demand, time), jobs_alone_within(worker, demand, time));
    } else if (takes(worker, demand.kind)) {
      const SpeedEstimate& idle = speed(worker, demand.kind);
      jobs += std::max(idle.jobs_within(time, demand.cost_of_job, 0),
                       idle.jobs_alone_within(time, demand.cost_of_job));
    }
  }
  return jobs >= demand.jobs;
}

}  // namespace warpside
