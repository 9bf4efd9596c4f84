#include "host/scheduler/batch.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "host/rounds.h"

namespace warpside {
namespace {

void release(StartedJobs& jobs, Device& device) {
  RoundJobs running;
  jobs.add_running(running);
  device.release(running.actions);
  device.release(running.chains);
}

}  // namespace

Batch::Batch(const Assignment& assignment, const RandomSource& random)
    : must_stay_thin(assignment.must_stay_thin), kind_(assignment.kind), load_{kind_, 0, 0} {
  add(assignment, random);
}

void Batch::add(const Assignment& assignment, const RandomSource& random) {
  waited = std::max(waited, assignment.waited);
  for (const CallPart& slice : assignment.slices) {
    Call& call = *slice.call;
    std::unique_ptr<StartedJobs> jobs;
    try {
      jobs = call.task.start_items(slice.first, std::span(call.results).subspan(slice.first, slice.count),
                                   random);
    } catch (const std::exception& error) {
      refused_.emplace_back(
          slice, Status{Code::kOverloaded, std::string("no memory for the call's jobs: ") + error.what()});
      continue;
    }
    const double cost = jobs->left().cost;
    parts_.push_back({slice, std::move(jobs), cost});
    measured.jobs += slice.count;
  }
}

void Batch::add_next_jobs(RoundJobs& round) {
  RoundJobs own;
  for (Part& part : parts_) part.jobs->add_running(own);
  keep_earliest(own.actions);
  round.actions.insert(round.actions.end(), own.actions.begin(), own.actions.end());
  round.chains.insert(round.chains.end(), own.chains.begin(), own.chains.end());
}

void Batch::collect(Time now, Device& device, Progress& progress) {
  load_ = {kind_, 0, 0};
  for (auto& refusal : std::exchange(refused_, {})) progress.refused.push_back(std::move(refusal));
  parts_.remove_if([&](Part& part) {
    const StartedJobs::Left left = part.jobs->left();
    measured.cost += std::exchange(part.cost, left.cost) - left.cost;

    const Call& call = *part.slice.call;
    if (left.running == 0) {
      part.jobs->finish();
      progress.finished.push_back(part.slice);
    } else if (call.is_dropped || call.task.request().deadline <= now) {
      release(*part.jobs, device);
      progress.abandoned.push_back(part.slice);
    } else {
      load_.jobs += left.running;
      load_.cost += left.running_cost;
      return false;
    }
    return true;
  });
  load_.has_only_stragglers = 4 * load_.jobs <= measured.jobs;
}

void Batch::give_up(Device& device, std::vector<CallPart>& slices) {
  for (const Part& part : parts_) {
    release(*part.jobs, device);
    slices.push_back(part.slice);
  }
  parts_.clear();
  for (const auto& refusal : std::exchange(refused_, {})) slices.push_back(refusal.first);
}

}  // namespace warpside
