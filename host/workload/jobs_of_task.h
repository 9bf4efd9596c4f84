// The StartedJobs of a task with one job for each item. The task's class T has these members:
//
//   Traits                              its workload
//   load(item, random, job, result)     fills a zeroed job, or returns why not
//   resume(item, job)                   after a round; it may give a job that has ended more to do
//   finish(job, result)                 for a job that has ended
//   cost_left(job)
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "host/scheduler/task.h"

namespace warpside {

// Returns whether the job has started. If not, it is zero again, and the result has only the reason.
template <class T>
bool start_job(const T& task, size_t item, const RandomSource& random, typename T::Traits::Job& job,
               Result& result) {
  result = {};
  const Status status = task.load(item, random, job, result);
  if (status.ok()) return true;
  result = {status};
  wipe(&job, sizeof job);
  return false;
}

template <class T>
class JobsOfTask final : public StartedJobs {
 public:
  using W = typename T::Traits;
  using Job = typename W::Job;

  JobsOfTask(const T& task, size_t first, std::span<Result> results, const RandomSource& random)
      : task_(task), first_(first), results_(results), jobs_(results.size(), memory_of(task.request())) {
    for (size_t i = 0; i < jobs_.size(); i++) start_job(task, first + i, random, jobs_[i], results[i]);
  }

  [[nodiscard]] std::span<Job> jobs() { return jobs_; }

  Left after_round() override {
    Left left;
    for (size_t i = 0; i < jobs_.size(); i++) {
      Job& job = jobs_[i];
      task_.resume(first_ + i, job);
      const double cost = task_.cost_left(job);
      left.cost += cost;
      if (!is_running(job)) continue;
      left.running++;
      left.running_cost += cost;
      left.least_progress = std::min(left.least_progress, W::progress(job));
    }
    return left;
  }

  void add_running(int progress, std::vector<void*>& jobs) override {
    for (Job& job : jobs_) {
      if (is_running(job) && W::progress(job) <= progress) jobs.push_back(&job);
    }
  }

  void finish() override {
    for (size_t i = 0; i < jobs_.size(); i++) {
      if (results_[i].status.ok()) task_.finish(jobs_[i], results_[i]);
    }
  }

 private:
  // A job holds a copy of its secret.
  static WipingAllocator<Job> memory_of(const Request& request) {
    return request.secrets.empty() ? WipingAllocator<uint8_t>() : request.secrets[0].get_allocator();
  }

  const T& task_;
  size_t first_;
  std::span<Result> results_;
  SecretVector<Job> jobs_;
};

}  // namespace warpside
