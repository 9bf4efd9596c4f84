// A request from its admission to its answer.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "host/scheduler/task.h"

namespace warpside {

using Time = std::chrono::steady_clock::time_point;
using Seconds = std::chrono::duration<double>;

struct Range {
  size_t first;
  size_t count;
};

// A task of a call, and what has become of its items.
struct TaskState {
  explicit TaskState(std::unique_ptr<Task> its_task);

  std::unique_ptr<Task> task;
  // The worker that holds an item writes its result.
  std::vector<Result> results;
  Kind kind;  // with its size
  double cost_of_item;

  // These are guarded by the queue's mutex.
  std::vector<Range> ranges;  // of the items that no worker holds or has finished
  size_t waiting = 0;         // in those ranges

  void put_back(Range items);
  // Requires waiting items. It may give fewer than are asked for and waiting.
  Range take(size_t count);
};

struct Call {
  Call(std::unique_ptr<Task> task, std::function<void(Response)> answer);

  [[nodiscard]] const Request& request() const { return own().task->request(); }
  // The task that the caller asked for. Only its items count against the queue's capacity.
  [[nodiscard]] const TaskState& own() const { return tasks.back(); }
  [[nodiscard]] TaskState& current() { return tasks[current_index]; }
  [[nodiscard]] const TaskState& current() const { return tasks[current_index]; }
  // Requires that the current task is done. After the last one, it does nothing.
  void go_to_next_task();

  std::vector<TaskState> tasks;  // in the order in which they run
  // Tells the workers that no result will be read.
  std::atomic<bool> is_dropped = false;
  std::function<void(Response)> done;
  std::optional<std::stop_callback<std::function<void()>>> on_stop;

  // The rest is guarded by the queue's mutex.
  Status status;
  size_t current_index = 0;
  size_t counted_items = 0;  // in the queue's size
  size_t parts_out = 0;
  bool is_queued = false;
  Time since;
  uint64_t number = 0;  // in the order of arrival
};

// Some items of the call's current task, which stays current while a worker holds them.
struct CallPart : Range {
  std::shared_ptr<Call> call;
};

}  // namespace warpside
