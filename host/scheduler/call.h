// A request from its admission to its answer.
#pragma once

#include <atomic>
#include <chrono>
#include <compare>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "host/cost.h"
#include "host/task.h"

namespace warpside {

using Time = std::chrono::steady_clock::time_point;
using Seconds = std::chrono::duration<double>;

// Jobs of one kind can share a batch. Validation is a kind of its own, since it is far shorter than an
// action.
struct Kind {
  const SetData* set;
  const Plan* plan;
  bool validates;

  std::strong_ordering operator<=>(const Kind&) const = default;
};

struct Range {
  size_t first;
  size_t count;
};

struct Call {
  Call(Task work, Evaluator::Callback answer)
      : task(std::move(work)), results(task.request().items()), done(std::move(answer)) {}

  [[nodiscard]] Kind kind_of_items() const {
    return {&task.set(), &task.plan(), task.request().operation == Operation::kValidate};
  }

  // What the call needs next: the check of its shared curve, or its items.
  [[nodiscard]] Kind kind() const {
    return task.must_check_shared_curve() ? Kind{&task.set(), &task.plan(), true} : kind_of_items();
  }
  [[nodiscard]] size_t jobs() const { return task.must_check_shared_curve() ? 1 : waiting; }
  [[nodiscard]] double cost_of_job() const {
    return task.must_check_shared_curve() ? cost_of(*task.set().field, 0, true) : task.cost_of_item();
  }

  Task task;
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
  size_t slices_out = 0;
  bool is_in_line = false;
  Time since;
  uint64_t number = 0;  // in the order of arrival
};

// Some items of a call, or the check of its shared curve.
struct Slice : Range {
  std::shared_ptr<Call> call;
  bool checks_shared_curve;
};

}  // namespace warpside
