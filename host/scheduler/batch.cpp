#include "host/scheduler/batch.h"

#include <algorithm>
#include <utility>

#include "host/cost.h"
#include "host/rounds.h"

namespace warpside {

Batch::Batch(const Assignment& assignment, const RandomSource& random)
    : kind_(assignment.kind), load_{kind_, 0, 0} {
  add(assignment, random);
}

void Batch::add(const Assignment& assignment, const RandomSource& random) {
  waited = std::max(waited, assignment.waited);
  for (const Slice& slice : assignment.slices) {
    Part& part = parts_.emplace_back(Part{slice, SecretVector<Job>(slice.count), 0});
    start(part, random);
    for (const Job& job : part.jobs) part.cost += cost_left(*kind_.set->field, job);
    effort.jobs += slice.count;
  }
}

void Batch::start(Part& part, const RandomSource& random) {
  Call& call = *part.slice.call;
  if (part.slice.checks_shared_curve) return call.task.start_shared_curve_check(random, part.jobs[0]);
  for (size_t i = 0; i < part.jobs.size(); i++) {
    const size_t item = part.slice.first + i;
    call.task.start(item, random, part.jobs[i], call.results[item]);
  }
}

void Batch::finish(const Part& part) {
  Call& call = *part.slice.call;
  if (part.slice.checks_shared_curve) return call.task.finish_shared_curve_check(part.jobs[0]);
  for (size_t i = 0; i < part.jobs.size(); i++) {
    Result& result = call.results[part.slice.first + i];
    if (result.status.ok()) call.task.finish(part.jobs[i], result);
  }
}

void Batch::add_next_jobs(std::vector<Job*>& jobs) {
  std::vector<Job*> own;
  for (Part& part : parts_) {
    for (Job& job : part.jobs) own.push_back(&job);
  }
  keep_earliest(own);
  jobs.insert(jobs.end(), own.begin(), own.end());
}

void Batch::collect(Time now, Progress& progress) {
  load_ = {kind_, 0, 0};
  parts_.remove_if([&](Part& part) {
    Load running{kind_, 0, 0};
    double left = 0;
    for (const Job& job : part.jobs) {
      const double cost = cost_left(*kind_.set->field, job);
      left += cost;
      running.jobs += is_running(job) ? 1 : 0;
      running.cost += is_running(job) ? cost : 0;
    }
    effort.cost += std::exchange(part.cost, left) - left;

    const Call& call = *part.slice.call;
    if (running.jobs == 0) {
      finish(part);
      progress.finished.push_back(part.slice);
    } else if (call.is_dropped || call.task.request().deadline <= now) {
      progress.abandoned.push_back(part.slice);
    } else {
      load_.jobs += running.jobs;
      load_.cost += running.cost;
      return false;
    }
    return true;
  });
  load_.has_only_stragglers = 4 * load_.jobs <= effort.jobs;
}

void Batch::give_up(std::vector<Slice>& slices) {
  for (const Part& part : parts_) slices.push_back(part.slice);
  parts_.clear();
}

}  // namespace warpside
