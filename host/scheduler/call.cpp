#include "host/scheduler/call.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpside {
namespace {

// A small call cannot fill the widest pack of a CPU.
constexpr size_t kSmallCallBelow = 8;

}  // namespace

TaskState::TaskState(std::unique_ptr<Task> its_task)
    : task(std::move(its_task)),
      results(task->request().items()),
      kind(task->kind()),
      cost_of_item(task->cost_of_item()) {
  kind.log2_cost = std::ilogb(cost_of_item);
  kind.is_from_small_call = results.size() < kSmallCallBelow;
}

void TaskState::put_back(Range items) {
  ranges.push_back(items);
  waiting += items.count;
}

Range TaskState::take(size_t count) {
  Range& rest = ranges.back();
  const Range taken{rest.first, std::min(count, rest.count)};
  rest = {rest.first + taken.count, rest.count - taken.count};
  if (rest.count == 0) ranges.pop_back();
  waiting -= taken.count;
  return taken;
}

Call::Call(std::unique_ptr<Task> task, std::function<void(Response)> answer) : done(std::move(answer)) {
  while (task != nullptr) {
    std::unique_ptr<Task> preceding = task->preceding_task();
    tasks.emplace(tasks.begin(), std::exchange(task, std::move(preceding)));
  }
}

void Call::go_to_next_task() {
  if (current_index + 1 == tasks.size()) return;
  const TaskState& ended = tasks[current_index++];
  current().task->take_preceding_results(ended.results);
}

}  // namespace warpside
