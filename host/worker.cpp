#include "host/worker.h"

#include <exception>
#include <vector>

#include "host/cpu/cpu_device.h"

namespace warpside {

Status run_batch(Queue& queue, const Queue::Batch& batch, Device& device, const RandomSource& random) {
  // Where each job's outcome goes. The check of a shared curve has no result of its own.
  struct Owner {
    Task* task;
    Result* result;
  };
  std::vector<Owner> owners;
  SecretVector<Job> jobs(batch.items);
  for (const Queue::Slice& slice : batch.slices) {
    Task& task = slice.call->task;
    if (slice.checks_shared_curve) {
      Job& job = jobs[owners.size()];
      if (Status status = task.start_shared_curve_check(random, job); status.ok()) {
        owners.push_back({&task, nullptr});
      } else {
        wipe(&job, sizeof job);
        task.set_shared_curve_status(status);
      }
      continue;
    }
    for (size_t item = slice.first; item < slice.first + slice.count; item++) {
      Result& result = slice.call->results[item];
      if (task.start(item, random, jobs[owners.size()], result)) owners.push_back({&task, &result});
    }
  }

  Status failure;
  try {
    device.run_while(batch.slices[0].call->task.plan(), {jobs.data(), owners.size()},
                     [&] { return queue.is_wanted(batch); });
  } catch (const std::exception& error) {
    failure = {Code::kDeviceFailure, error.what()};
  }

  for (size_t i = 0; i < owners.size(); i++) {
    const auto [task, result] = owners[i];
    if (result == nullptr) {
      task->set_shared_curve_status(failure.ok() ? Task::status_of(jobs[i]) : failure);
    } else if (failure.ok()) {
      task->finish(jobs[i], *result);
    } else {
      *result = {failure};
    }
  }
  wipe_stack();
  return failure;
}

}  // namespace warpside
