// Runs jobs on the calling thread with no scheduler, for known-answer tests and measurements.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "host/system/stack.h"
#include "host/workload/jobs_of_task.h"
#include "host/workload/workload.h"

namespace warpside {

// The running jobs that are furthest behind, which a batch would run next.
template <class W>
std::vector<void*> next_round(std::span<typename W::Job> jobs) {
  std::vector<void*> next;
  int least = StartedJobs::kAnyProgress;
  for (auto& job : jobs) {
    if (!is_running(job) || W::progress(job) > least) continue;
    if (W::progress(job) < least) next.clear();
    least = W::progress(job);
    next.push_back(&job);
  }
  return next;
}

// Calls advance(jobs of the next round) until none is running. If that throws, the device lets go of them.
template <class W, class Advance>
void run_rounds(Device& device, const Program& program, std::span<typename W::Job> jobs, Advance advance) {
  try {
    for (auto next = next_round<W>(jobs); !next.empty(); next = next_round<W>(jobs)) advance(next);
  } catch (...) {
    std::vector<void*> all;
    for (auto& job : jobs) all.push_back(&job);
    device.release(program, all);
    throw;
  }
}

// Afterwards it wipes the device and the stack.
template <class W>
void run_to_end(Device& device, const typename W::Parameters& parameters, std::span<typename W::Job> jobs) {
  const Program program = program_of<W>(parameters);
  run_rounds<W>(device, program, jobs, [&](JobList next) { device.advance(program, next); });
  device.wipe();
  wipe_stack();
}

// Likewise for all the items of a task, but without any task that precedes it.
template <class T>
std::vector<Result> run_task(Device& device, const T& task, const RandomSource& random) {
  using W = typename T::Traits;
  std::vector<Result> results(task.request().items());
  JobsOfTask<T> started(task, 0, results, random);
  do {
    run_to_end<W>(device, parameters_of<W>(task.kind().program), started.jobs());
  } while (started.after_round().running > 0);
  started.finish();
  return results;
}

}  // namespace warpside
