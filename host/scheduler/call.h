// A request from its admission to its answer.
#pragma once

#include <atomic>
#include <chrono>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "host/scheduler/task.h"

namespace warpside {

using Time = std::chrono::steady_clock::time_point;
using Seconds = std::chrono::duration<double>;

struct Range {
  size_t first;
  size_t count;
};

struct Call {
  template <std::derived_from<Task> T>
  Call(T work, Evaluator::Callback answer)
      : owned(std::make_unique<T>(std::move(work))),
        task(*owned),
        items(task.request().items()),
        results(items),
        done(std::move(answer)) {}

  // What the call needs next: the check of its shared curve, or its items.
  [[nodiscard]] Kind kind() const {
    if (!task.must_check_shared_curve()) return kind_of_items();
    Kind check = sized(task.cost_of_check(), 1);
    check.validates = true;
    return check;
  }
  [[nodiscard]] Kind kind_of_items() const { return sized(task.cost_of_item(), items); }
  [[nodiscard]] size_t jobs() const { return task.must_check_shared_curve() ? 1 : waiting; }
  [[nodiscard]] double cost_of_job() const {
    return task.must_check_shared_curve() ? task.cost_of_check() : task.cost_of_item();
  }

  std::unique_ptr<Task> owned;
  Task& task;
  const size_t items;
  // The worker that holds an item writes its result.
  std::vector<Result> results;
  // Tells the workers that no result will be read.
  std::atomic<bool> is_dropped = false;
  Evaluator::Callback done;
  std::optional<std::stop_callback<std::function<void()>>> on_stop;

  // The rest is guarded by the queue's mutex.
  Status status;
  std::vector<Range> ranges;  // of the items that no worker holds or has finished
  size_t waiting = 0;         // in those ranges
  size_t parts_out = 0;
  bool is_queued = false;
  Time since;
  uint64_t number = 0;  // in the order of arrival

 private:
  // A small call cannot fill the widest pack of a CPU.
  static constexpr size_t kSmallCallBelow = 8;

  [[nodiscard]] Kind sized(double cost_of_job, size_t jobs) const {
    Kind kind = task.kind_of_items();
    kind.log2_cost = std::ilogb(cost_of_job);
    kind.is_from_small_call = jobs < kSmallCallBelow;
    return kind;
  }
};

// Some items of a call, or the check of its shared curve.
struct CallPart : Range {
  std::shared_ptr<Call> call;
  bool checks_shared_curve;
};

}  // namespace warpside
