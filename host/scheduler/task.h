// What the scheduler knows of a request, whether its items are group actions or isogeny chains.
#pragma once

#include <compare>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/chain/job.h"
#include "kernels/isogeny/job.h"
#include "warpside/request.h"

namespace warpside {

using RandomSource = std::function<bool(std::span<uint8_t>)>;

// Jobs of one kind wait in one line, and can share a batch. Validation is a kind of its own, since it is far
// shorter than an action.
struct Kind {
  std::string_view name;  // of the set or the field
  const Plan* plan;
  bool validates;
  const ChainFieldData* tower = nullptr;  // in place of the plan
  // The scheduler sets these, so that cheap jobs do not wait for costly ones, nor a few jobs for many.
  int log2_cost = 0;
  bool is_from_small_call = false;

  // Kinds that are equal in this run the same code, at the same speed for their cost.
  [[nodiscard]] Kind without_size() const { return {name, plan, validates, tower}; }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 mistakes the implied comparison with 0.
  std::strong_ordering operator<=>(const Kind&) const = default;
};

// The jobs of one call to a device. Only one list is in use.
struct RoundJobs {
  std::vector<ActionJob*> actions{};
  std::vector<ChainJob*> chains{};

  [[nodiscard]] size_t size() const { return actions.size() + chains.size(); }
};

// The jobs of some items of a call. They wipe themselves.
class StartedJobs {
 public:
  // Costs are those of host/actions/cost.h.
  struct Left {
    size_t running = 0;
    double running_cost = 0;
    double cost = 0;  // with what the jobs that have failed will never do
  };

  virtual ~StartedJobs() = default;
  virtual void add_running(RoundJobs& round) = 0;
  [[nodiscard]] virtual Left left() const = 0;
  // Writes the results, once none is running.
  virtual void finish() = 0;
};

class Task {
 public:
  explicit Task(Request request) : request_(std::move(request)) {}
  Task(Task&&) = default;
  virtual ~Task() = default;

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] virtual Kind kind_of_items() const = 0;
  // On average.
  [[nodiscard]] virtual double cost_of_item() const = 0;

  // Whether many items share one curve, whose verdict is not yet known. Until it is, `start_items` starts
  // only a job that finds it, which has this cost.
  [[nodiscard]] virtual bool must_check_shared_curve() const { return false; }
  [[nodiscard]] virtual double cost_of_check() const { return 0; }

  // The items from `first` on, one for each result. An item that is refused gets its result at once.
  // Different items may be started and finished at the same time.
  virtual std::unique_ptr<StartedJobs> start_items(size_t first, std::span<Result> results,
                                               const RandomSource& random) = 0;

 protected:
  Request request_;
};

}  // namespace warpside
