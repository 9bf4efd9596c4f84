// All that the scheduler knows of a workload. A Task is a request that has been understood, and StartedJobs
// are the jobs of some of its items while a worker holds them.
//
// A cost is a count of multiplications of 512 bits. It need be right only within a factor of two, since the
// scheduler measures the rest, and it must not depend on a secret.
#pragma once

#include <climits>
#include <compare>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "host/scheduler/device.h"
#include "warpside/request.h"

namespace warpside {

using RandomSource = std::function<bool(std::span<uint8_t>)>;

// Jobs of one kind wait in one queue, and can share a batch.
struct Kind {
  std::string_view name;  // of the set or the field, for reports
  Program program;
  // Tells apart jobs that run different parts of the program, and so need speed estimates of their own.
  int routine = 0;
  // Its packs need much time and memory, and gain nothing from a larger batch. So each is a batch of its own,
  // and a worker holds one such batch at a time, whatever its kind.
  bool is_heavy = false;
  // The scheduler sets these, so that cheap jobs do not wait for costly ones, nor a few jobs for many.
  int log2_cost = 0;
  bool is_from_small_call = false;

  // Kinds that are equal in this run the same code, at the same speed for their cost.
  [[nodiscard]] Kind without_size() const { return {name, program, routine, is_heavy}; }

  std::strong_ordering operator<=>(const Kind&) const = default;
};

// They wipe themselves when they are destroyed.
class StartedJobs {
 public:
  // A job's progress is a number. In a batch, those that are ahead wait for the others,
  // since to go on in thin packs would cost more.
  static constexpr int kAnyProgress = INT_MAX;

  struct Left {
    size_t running = 0;
    int least_progress = kAnyProgress;  // of those
    double running_cost = 0;
    double cost = 0;  // with what the jobs that have failed will never do
  };

  virtual ~StartedJobs() = default;
  // Once they are started and after each round, this does the host's part of the work, which may start an
  // ended job again.
  virtual Left after_round() = 0;
  // Appends the running jobs that have come no further than this.
  virtual void add_running(int progress, std::vector<void*>& jobs) = 0;
  // Writes the results, once none is running.
  virtual void finish() = 0;
};

class Task {
 public:
  explicit Task(Request request) : request_(std::move(request)) {}
  Task(Task&&) = default;
  virtual ~Task() = default;

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] virtual Kind kind() const = 0;
  // On average.
  [[nodiscard]] virtual double cost_of_item() const = 0;

  // A task of one item at least that must end before this one starts, or null. take_preceding_results() then
  // gets its results, and must be quick.
  [[nodiscard]] virtual std::unique_ptr<Task> preceding_task() const { return nullptr; }
  virtual void take_preceding_results(std::span<const Result> /*results*/) {}

  // The items from `first` on, one for each result. An item that is refused gets its result at once.
  // Different items may be started and finished at the same time.
  [[nodiscard]] virtual std::unique_ptr<StartedJobs> start_items(size_t first, std::span<Result> results,
                                                                 const RandomSource& random) const = 0;

 protected:
  Request request_;
};

}  // namespace warpside
