// A workload is a family of operations whose jobs have one type: group actions, or isogeny chains.
//
// The engine uses it through the class below. Devices are templates over it, and use these members of W:
//
//   Job, Parameters          A job is flat, so that one copy puts it on a GPU, and has a `slot` for its
//   device.
//                            is_running(job) is a free function.
//   kName                    what a Program calls it
//   field_of(parameters)     the index of its field
//   kernel_of(parameters)    the index of its kernels, which several fields may share
//   plan_of, tables_of       the parts of the parameters that a GPU needs
//   Shaped                   adapts the parameters to a back end's costs: see ShapedPlans
//   progress(job)            as in StartedJobs
//   pack_key(job)            Jobs can share a pack if this is equal.
//   sort_for_packs(p, jobs)  by ascending pack_key, and within that as is best
//   filler(first)            what the spare lanes of a CPU's pack hold
//   trail_size(job)          the field elements of scratch that it needs until its round ends
//   apply_summary(job, s)    takes over what a GPU reports of a running job
//   kUsesHeldKeys            whether a paused job must stay out of swap
//   sample(p), sample_jobs   short work with the mix of operations of real jobs, to time a GPU on
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/scheduler/task.h"

namespace warpside {

struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;

  static WrongAnswer in_field(std::string_view name) {
    return WrongAnswer{"its known-answer test in " + std::string(name) + " gave a wrong answer"};
  }
};

// It serves some sets or fields, which must outlive it.
class Workload {
 public:
  virtual ~Workload() = default;

  [[nodiscard]] virtual bool has_operation(Operation operation) const = 0;
  // Refuses a request that is wrong as a whole. The faults of single items are found as they start.
  [[nodiscard]] virtual Status check(const Request& request) const = 0;
  // Requires that check() passed.
  [[nodiscard]] virtual std::unique_ptr<Task> task_for(Request request) const = 0;

  // One for each field that it serves.
  [[nodiscard]] virtual std::vector<Program> programs() const = 0;
  [[nodiscard]] virtual std::string_view field_name(const Program& program) const = 0;
  // Runs about so many jobs with known answers in the program's field. Throws WrongAnswer, or another
  // std::runtime_error if the device fails.
  virtual void self_test(Device& device, const Program& program, size_t jobs) const = 0;
};

// These cross between a workload's types and the scheduler's lack of them.

template <class W>
Program program_of(const typename W::Parameters& parameters) {
  return {W::kName, W::field_of(parameters), &parameters};
}

template <class W>
const typename W::Parameters& parameters_of(const Program& program) {
  return *static_cast<const typename W::Parameters*>(program.parameters);
}

template <class W>
int kernel_of(const Program& program) {
  return W::kernel_of(parameters_of<W>(program));
}

template <class W>
std::vector<typename W::Job*> jobs_of(JobList jobs) {
  std::vector<typename W::Job*> typed(jobs.size());
  for (size_t i = 0; i < jobs.size(); i++) typed[i] = static_cast<typename W::Job*>(jobs[i]);
  return typed;
}

}  // namespace warpside
