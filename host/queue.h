// The bounded queue that merges the items of many calls into batches.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "host/task.h"

namespace warpside {

// What the workers of one back end take.
struct Appetite {
  size_t most;
  size_t multiple;  // of lanes, to which a share is rounded up
  // A worker leaves the rest of a backlog to the others: it takes one share of this many, or of as
  // many as are idle.
  size_t shares = 1;
  size_t fewest = 1;  // A shorter backlog is left to another back end.
  size_t idle = 0;    // The queue keeps this.
};

class Queue {
  struct Line;

 public:
  using Clock = std::chrono::steady_clock;

  class Call {
   public:
    Call(Task task, Evaluator::Callback done);

    Task task;
    // The worker that holds an item writes its result.
    std::vector<Result> results;

   private:
    friend class Queue;

    Evaluator::Callback done_;
    std::optional<std::stop_callback<std::function<void()>>> on_stop_;
    // The rest is guarded by the queue's mutex.
    Status status_;
    size_t waiting_ = 0;  // items that no worker has taken; they are the last ones
    size_t slices_out_ = 0;
    Clock::time_point since_;
    Line* line_ = nullptr;
    std::list<std::shared_ptr<Call>>::iterator place_;
  };

  // Items [first, first + count) of a call, or the check of its shared curve.
  struct Slice {
    std::shared_ptr<Call> call;
    size_t first;
    size_t count;
    bool checks_shared_curve;
  };

  // Slices that have one set and one plan.
  struct Batch {
    std::vector<Slice> slices;
    size_t items = 0;
    Clock::duration waited{};
  };

  Queue(size_t capacity, Clock::duration max_delay) : capacity_(capacity), max_delay_(max_delay) {}

  // Admits the whole call, or ends it at once.
  void push(const std::shared_ptr<Call>& call);

  // Waits for a batch. The batch is empty once the queue is closed.
  Batch take(Appetite& appetite);

  // Whether any call of a batch that is out still waits for results. If not, none will be given any.
  bool is_wanted(const Batch& batch);

  // Ends the calls whose last items these were.
  void finish(const Batch& batch);

  // Ends every call that has items waiting, and every later one, with this status.
  void close(const Status& status);

  [[nodiscard]] size_t size() const;

 private:
  using Calls = std::vector<std::shared_ptr<Call>>;

  // Calls whose items can share a batch, oldest first. Validation has a line of its own, since it
  // is far shorter than an action.
  struct Line {
    const SetData* set;
    const Plan* plan;
    bool validates;
    std::list<std::shared_ptr<Call>> calls{};
    size_t items = 0;
  };

  void join_line(const std::shared_ptr<Call>& call);
  static void leave_line(Call& call);
  void drop(const std::shared_ptr<Call>& call, const Status& status, Calls& ended);
  void cancel(const std::weak_ptr<Call>& handle);
  Batch cut_batch(Line& line, const Appetite& appetite, Calls& ended);
  static void end(const Calls& calls);

  const size_t capacity_;
  const Clock::duration max_delay_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Line> lines_;  // least recently served first
  size_t size_ = 0;
  Status closed_;
};

}  // namespace warpside
