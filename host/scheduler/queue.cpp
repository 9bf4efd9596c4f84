#include "host/scheduler/queue.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpside {
namespace {

Status expired() { return {Code::kDeadlineExceeded, "the deadline passed before the call was done"}; }

Status declined() {
  return {Code::kUnavailable,
          "no working device takes these jobs. A GPU leaves a degree with a prime in the millions to the "
          "CPUs. One with slow double precision also leaves them p257 and sets of 4096 bits, and one with "
          "little memory leaves them those sets"};
}

}  // namespace

void Queue::add_group(const GroupProfile& group, size_t capacity) {
  const std::lock_guard lock(mutex_);
  policy_.add_group(group);
  options_.capacity = capacity;
}

const DeviceProfile& Queue::profile(size_t worker) const {
  const std::lock_guard lock(mutex_);
  return policy_.profile(worker);
}

void Queue::push(const std::shared_ptr<Call>& call) {
  const Request& request = call->request();
  // Registered first, since a worker may end the call as soon as it is queued.
  if (request.stop.stop_possible()) {
    call->on_stop.emplace(request.stop, [this, handle = std::weak_ptr(call)] { cancel(handle); });
  }
  {
    const std::lock_guard lock(mutex_);
    call->since = now();
    call->number = arrivals_++;
    if (call->status.ok()) call->status = admit(*call);
    if (call->status.ok() && !call->own().results.empty()) {
      if (size_ == 0 && policy_.is_idle()) busy_since_ = call->since;
      for (TaskState& task : call->tasks) task.put_back({0, task.results.size()});
      recount(*call);
      queue_of(call->current().kind).add(call);
      changed_.notify_all();
      return;
    }
  }
  end({call});
}

Status Queue::admit(const Call& call) {
  if (!closed_.ok()) return closed_;
  if (call.request().deadline <= call.since) return expired();
  if (call.own().results.empty()) return {};
  if (!policy_.has_workers_for(call.own().kind)) return declined();
  if (Status room = check_room(call); !room.ok()) return room;
  if (check_time(call).ok()) return {};
  policy_.forget_stalls(call.own().kind, call.since);
  return check_time(call);
}

// One client may fill the queue. The others then still get their equal shares of it, on top.
Status Queue::check_room(const Call& call) const {
  const size_t items = call.own().results.size();
  const size_t capacity = options_.capacity;
  if (items > capacity) {
    return {Code::kTooLarge, "the call has " + std::to_string(items) + " items, and the queue holds " +
                                 std::to_string(capacity)};
  }
  const auto own = items_by_client_.find(call.request().client);
  const bool is_new = own == items_by_client_.end();
  const size_t share = capacity / (items_by_client_.size() + (is_new ? 1 : 0));
  const bool is_modest = (is_new ? 0 : own->second) + items <= share;
  if (size_ + items <= (is_modest ? 2 : 1) * capacity) return {};
  return {Code::kQueueFull, "the queue is full; try again later"};
}

// Estimates are trusted less before the first measurement, and an idle engine refuses only what is
// hopeless: were it to refuse everything, it could never correct them.
Status Queue::check_time(const Call& call) {
  const Time deadline = call.request().deadline;
  const bool limits_wait = options_.max_wait > Time::duration::zero();
  if (deadline == Time::max() && !limits_wait) return {};

  const Kind& kind = call.own().kind;
  const double cost = call.own().cost_of_item;
  const size_t items = call.own().results.size();
  const double doubt = policy_.has_measured(kind) ? 1 : 4;
  const Seconds left = deadline - call.since;
  if (!policy_.can_finish({kind, items, cost}, 2 * doubt * left, false))
    return {Code::kDeadlineExceeded, "the call needs more time than its deadline leaves"};
  if (size_ == 0 && policy_.is_idle()) return {};

  const auto ahead = static_cast<size_t>(std::ceil(queue_of(kind).cost_ahead_of(call) / cost));
  if (limits_wait && !policy_.can_finish({kind, ahead, cost}, doubt * options_.max_wait, true))
    return {Code::kOverloaded, "the work ahead of the call would take too long; try again later"};
  if (!policy_.can_finish({kind, ahead + items, cost}, kPlannedShare * doubt * left, true))
    return {Code::kOverloaded, "the work ahead of the call would make it miss its deadline; try again later"};
  return {};
}

FairQueue& Queue::queue_of(const Kind& kind) {
  const auto queue = std::ranges::find(queues_, kind, &FairQueue::kind);
  return queue != queues_.end() ? *queue : queues_.emplace_front(kind);
}

// Brings the sizes up to date with the call's waiting items.
void Queue::recount(Call& call) {
  const size_t items = call.own().waiting;
  const size_t before = std::exchange(call.counted_items, items);
  if (items == before) return;
  size_ = size_ - before + items;
  const auto own = items_by_client_.try_emplace(call.request().client).first;
  own->second = own->second - before + items;
  if (own->second == 0) items_by_client_.erase(own);
}

// Gives up the call's waiting items. It ends now, or when the workers have let go of the others.
void Queue::drop(const std::shared_ptr<Call>& call, const Status& status, Calls& ended) {
  if (call->status.ok()) call->status = status;
  call->is_dropped = true;
  if (call->own().waiting == 0) return;
  if (call->is_queued) queue_of(call->current().kind).remove(call);
  for (TaskState& task : call->tasks) task.waiting = 0;
  recount(*call);
  if (call->parts_out == 0) ended.push_back(call);
}

void Queue::cancel(const std::weak_ptr<Call>& handle) {
  const auto call = handle.lock();
  if (call == nullptr) return;
  Calls ended;
  {
    const std::lock_guard lock(mutex_);
    drop(call, {Code::kCancelled, "the call was cancelled"}, ended);
  }
  end(ended);
}

Assignment Queue::take(size_t worker, bool waits) {
  while (true) {
    Calls ended;
    Assignment assignment;
    bool is_over = false;
    {
      std::unique_lock lock(mutex_);
      Time next_due = Time::max();
      assignment = assign(worker, next_due, ended);
      is_over = !waits || !assignment.parts.empty() || !closed_.ok();
      if (!is_over && ended.empty()) {
        next_due == Time::max() ? changed_.wait(lock) : void(changed_.wait_until(lock, next_due));
      }
    }
    end(ended);
    if (is_over) return assignment;
  }
}

Assignment Queue::assign(size_t worker, Time& next_due, Calls& ended) {
  for (auto queue = queues_.begin(); queue != queues_.end(); ++queue) {
    if (queue->jobs() == 0) continue;
    if (options_.max_delay > Time::duration::zero() &&
        queue->jobs() < policy_.profile(worker).largest_batch) {
      const Time due = queue->earliest_arrival() + options_.max_delay;
      if (due > now()) {
        next_due = std::min(next_due, due);
        continue;
      }
    }
    const Demand demand{queue->kind(), queue->jobs(), queue->cost() / static_cast<double>(queue->jobs())};
    const Range share = policy_.share(worker, demand);
    if (share.count == 0) continue;
    bool must_stay_thin = false;
    const auto largest_batch = [&](Seconds time) {
      const size_t largest = policy_.largest_batch_in_time(worker, demand, time);
      must_stay_thin = must_stay_thin || (0 < largest && largest < policy_.profile(worker).lanes);
      return largest;
    };
    Assignment assignment = cut(*queue, share, largest_batch, ended);
    if (assignment.parts.empty()) continue;
    assignment.must_stay_thin = must_stay_thin;

    size_t jobs = 0;
    for (const CallPart& part : assignment.parts) jobs += part.count;
    policy_.add_load(worker, {demand.kind, jobs, static_cast<double>(jobs) * demand.cost_of_job});
    queues_.splice(queues_.end(), queues_, queue);
    if (size_ > 0) changed_.notify_all();  // Others may have left the rest to this worker.
    return assignment;
  }
  return {};
}

Assignment Queue::top_up(const Kind& kind, size_t count) {
  Calls ended;
  Assignment assignment;
  {
    const std::lock_guard lock(mutex_);
    assignment = cut(
        queue_of(kind), {0, count}, [count](Seconds /*time*/) { return count; }, ended);
  }
  end(ended);
  return assignment;
}

Assignment Queue::cut(FairQueue& queue, Range share, const std::function<size_t(Seconds)>& largest_batch,
                      Calls& ended) {
  const Time start = now();
  Calls late;
  Assignment assignment{queue.kind()};
  assignment.parts = queue.cut(share.first, share.count, [&](const std::shared_ptr<Call>& call) -> size_t {
    const Time deadline = call->request().deadline;
    if (deadline == Time::max()) return share.count;
    if (deadline > start) return largest_batch(deadline - start);
    late.push_back(call);
    return 0;
  });
  for (const CallPart& part : assignment.parts) {
    recount(*part.call);
    assignment.waited = std::max<Seconds>(assignment.waited, start - part.call->since);
  }
  for (const auto& call : late) drop(call, expired(), ended);
  return assignment;
}

// A call that still has items is queued again.
void Queue::take_back(const CallPart& part, Calls& ended) {
  Call& call = *part.call;
  call.parts_out--;
  if (call.parts_out == 0 && call.current().waiting == 0 && !call.is_dropped) call.go_to_next_task();
  if (call.current().waiting == 0) {
    if (call.parts_out == 0) ended.push_back(part.call);
  } else if (!closed_.ok()) {
    drop(part.call, closed_, ended);
  } else if (!call.is_queued) {
    queue_of(call.current().kind).add(part.call);
  }
}

void Queue::report(size_t worker, Progress progress) {
  Calls ended;
  {
    const std::lock_guard lock(mutex_);
    policy_.set_loads(worker, std::move(progress.loads));
    for (const auto& [kind, measured] : progress.measurements) policy_.learn(worker, kind, measured, now());
    for (const CallPart& part : progress.finished) take_back(part, ended);
    for (const CallPart& part : progress.abandoned) {
      drop(part.call, expired(), ended);
      take_back(part, ended);
    }
    for (const auto& [part, status] : progress.refused) {
      drop(part.call, status, ended);
      take_back(part, ended);
    }
    drop_declined(ended);
    if (size_ > 0) changed_.notify_all();
  }
  end(ended);
}

bool Queue::retire(size_t worker, const std::vector<CallPart>& parts, const std::string& cause) {
  Calls ended;
  bool has_workers = false;
  {
    const std::lock_guard lock(mutex_);
    policy_.retire(worker);
    has_workers = policy_.has_workers();
    const std::string what = policy_.profile(worker).is_required ? "every GPU" : "every device";
    if (!has_workers) drop_all({Code::kUnavailable, what + " has failed: " + cause}, ended);
    for (const CallPart& part : parts) {
      Call& call = *part.call;
      if (call.status.ok()) {
        if (call.is_queued) queue_of(call.current().kind).remove(part.call);
        call.current().put_back(part);
        recount(call);
      }
      take_back(part, ended);
    }
    drop_declined(ended);
    changed_.notify_all();
  }
  end(ended);
  return has_workers;
}

// The last worker that took them has failed, or has since found that it has no room.
void Queue::drop_declined(Calls& ended) {
  for (FairQueue& queue : queues_) {
    while (queue.jobs() > 0 && !policy_.has_workers_for(queue.kind()))
      drop(queue.any_call(), declined(), ended);
  }
}

void Queue::drop_all(const Status& status, Calls& ended) {
  closed_ = status;
  for (FairQueue& queue : queues_) {
    while (queue.jobs() > 0) drop(queue.any_call(), status, ended);
  }
}

void Queue::close(const Status& status) {
  Calls ended;
  {
    const std::lock_guard lock(mutex_);
    drop_all(status, ended);
    changed_.notify_all();
  }
  end(ended);
}

bool Queue::would_gain_from(const Call& call, Seconds start_up, double seconds_per_cost) {
  const std::lock_guard lock(mutex_);
  const Kind& kind = call.own().kind;
  const double cost = call.own().cost_of_item;
  const Seconds first_result = start_up + Seconds(seconds_per_cost * cost);
  const size_t jobs = call.own().results.size() + static_cast<size_t>(queue_of(kind).cost() / cost);
  return (size_ > 0 && now() - busy_since_ > first_result) ||
         !policy_.can_finish({kind, jobs, cost}, first_result, true);
}

Status Queue::closed() const {
  const std::lock_guard lock(mutex_);
  return closed_;
}

size_t Queue::size() const {
  const std::lock_guard lock(mutex_);
  return size_;
}

bool Queue::is_working(size_t worker) const {
  const std::lock_guard lock(mutex_);
  return policy_.is_working(worker);
}

// Runs without the mutex: a callback may submit another call.
void Queue::end(const Calls& calls) {
  for (const auto& call : calls) {
    call->on_stop.reset();  // Waits for a cancellation in progress, after which nothing else sees the call.
    Response response{call->status};
    if (response.status.ok()) response.results = std::move(call->tasks.back().results);
    std::exchange(call->done, nullptr)(std::move(response));
  }
}

}  // namespace warpside
