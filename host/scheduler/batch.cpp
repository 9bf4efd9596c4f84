#include "host/scheduler/batch.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace warpside {

Batch::Batch(const Assignment& assignment, const RandomSource& random)
    : must_stay_thin(assignment.must_stay_thin), kind_(assignment.kind), load_{kind_, 0, 0} {
  add(assignment, random);
}

void Batch::add(const Assignment& assignment, const RandomSource& random) {
  waited = std::max(waited, assignment.waited);
  for (const CallPart& part : assignment.parts) {
    TaskState& state = part.call->current();
    std::unique_ptr<StartedJobs> jobs;
    try {
      jobs = state.task->start_items(part.first, std::span(state.results).subspan(part.first, part.count),
                                     random);
    } catch (const std::exception& error) {
      refused_.emplace_back(
          part, Status{Code::kOverloaded, std::string("no memory for the call's jobs: ") + error.what()});
      continue;
    }
    const StartedJobs::Left left = jobs->after_round();
    parts_.push_back({part, std::move(jobs), left});
    measured.jobs += part.count;
  }
}

void Batch::add_next_jobs(std::vector<void*>& round) {
  int least = StartedJobs::kAnyProgress;
  for (const StartedPart& started : parts_) least = std::min(least, started.left.least_progress);
  for (StartedPart& started : parts_) started.jobs->add_running(least, round);
}

void Batch::release(StartedJobs& jobs, Device& device) const {
  std::vector<void*> running;
  jobs.add_running(StartedJobs::kAnyProgress, running);
  device.release(kind_.program, running);
}

void Batch::collect(Time now, Device& device, Progress& progress) {
  load_ = {kind_, 0, 0};
  for (auto& refusal : std::exchange(refused_, {})) progress.refused.push_back(std::move(refusal));
  parts_.remove_if([&](StartedPart& started) {
    const StartedJobs::Left left = started.jobs->after_round();
    measured.cost += std::exchange(started.left, left).cost - left.cost;

    const Call& call = *started.part.call;
    if (left.running == 0) {
      started.jobs->finish();
      progress.finished.push_back(started.part);
    } else if (call.is_dropped || call.request().deadline <= now) {
      release(*started.jobs, device);
      progress.abandoned.push_back(started.part);
    } else {
      load_.jobs += left.running;
      load_.cost += left.running_cost;
      return false;
    }
    return true;
  });
  load_.has_only_stragglers = 4 * load_.jobs <= measured.jobs;
}

void Batch::refuse(Device& device, const Status& status) {
  for (const StartedPart& started : parts_) {
    release(*started.jobs, device);
    refused_.emplace_back(started.part, status);
  }
  parts_.clear();
}

void Batch::give_up(Device& device, std::vector<CallPart>& parts) {
  refuse(device, {});
  for (const auto& refusal : std::exchange(refused_, {})) parts.push_back(refusal.first);
}

}  // namespace warpside
