#include "host/queue.h"

#include <algorithm>
#include <string>
#include <utility>

namespace warpside {
namespace {

Status expired() { return {Code::kDeadlineExceeded, "the deadline passed before the call was done"}; }

size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

}  // namespace

Queue::Call::Call(Task task, Evaluator::Callback done)
    : task(std::move(task)), results(this->task.request().items()), done_(std::move(done)) {}

void Queue::push(const std::shared_ptr<Call>& call) {
  const Request& request = call->task.request();
  const size_t items = call->results.size();
  // Registered first, since a worker may end the call as soon as it is in line.
  if (request.stop.stop_possible()) {
    call->on_stop_.emplace(request.stop, [this, handle = std::weak_ptr(call)] { cancel(handle); });
  }
  {
    const std::lock_guard lock(mutex_);
    if (!closed_.ok()) {
      call->status_ = closed_;
    } else if (request.deadline <= Clock::now()) {
      call->status_ = expired();
    } else if (items > capacity_) {
      call->status_ = {Code::kTooLarge, "the call has " + std::to_string(items) +
                                            " items, and the queue holds " + std::to_string(capacity_)};
    } else if (items > capacity_ - size_) {
      call->status_ = {Code::kQueueFull, "the queue is full; try again later"};
    } else if (call->status_.ok() && items > 0) {
      call->waiting_ = items;
      call->since_ = Clock::now();
      size_ += items;
      join_line(call);
      return;
    }
  }
  end({call});
}

void Queue::join_line(const std::shared_ptr<Call>& call) {
  const Task& task = call->task;
  const bool validates = task.must_check_shared_curve() || task.request().operation == Operation::kValidate;
  auto line = std::find_if(lines_.begin(), lines_.end(), [&](const Line& other) {
    return other.set == &task.set() && other.plan == &task.plan() && other.validates == validates;
  });
  if (line == lines_.end()) line = lines_.insert(lines_.begin(), {&task.set(), &task.plan(), validates});
  call->line_ = &*line;
  call->place_ = line->calls.insert(line->calls.end(), call);
  line->items += task.must_check_shared_curve() ? 1 : call->waiting_;
  changed_.notify_all();
}

void Queue::leave_line(Call& call) {
  Line* const line = std::exchange(call.line_, nullptr);
  line->items -= call.task.must_check_shared_curve() ? 1 : call.waiting_;
  line->calls.erase(call.place_);
}

// Gives up the call's waiting items. It ends now, or when its running items do.
void Queue::drop(const std::shared_ptr<Call>& call, const Status& status, Calls& ended) {
  if (call->status_.ok()) call->status_ = status;
  if (call->waiting_ == 0) return;
  if (call->line_ != nullptr) leave_line(*call);
  size_ -= std::exchange(call->waiting_, 0);
  if (call->slices_out_ == 0) ended.push_back(call);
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

Queue::Batch Queue::take(Appetite& appetite) {
  std::unique_lock lock(mutex_);
  while (closed_.ok()) {
    // Serving the line that has gone longest without a batch keeps one set from starving another.
    auto next_due = Clock::time_point::max();
    const auto line = std::find_if(lines_.begin(), lines_.end(), [&](const Line& candidate) {
      if (candidate.items < appetite.fewest) return false;
      const auto due = candidate.calls.front()->since_ + max_delay_;
      next_due = std::min(next_due, due);
      return candidate.items >= appetite.most || due <= Clock::now();
    });
    if (line == lines_.end()) {
      appetite.idle++;
      if (next_due == Clock::time_point::max()) {
        changed_.wait(lock);
      } else {
        changed_.wait_until(lock, next_due);
      }
      appetite.idle--;
      continue;
    }
    lines_.splice(lines_.end(), lines_, line);
    Calls ended;
    Batch batch = cut_batch(*line, appetite, ended);
    lock.unlock();
    end(ended);
    if (batch.items > 0) return batch;
    ended.clear();
    lock.lock();
  }
  return {};
}

Queue::Batch Queue::cut_batch(Line& line, const Appetite& appetite, Calls& ended) {
  const size_t share =
      std::max(appetite.fewest, divide_up(line.items, std::max(appetite.shares, appetite.idle + 1)));
  const size_t wanted = std::min(appetite.most, divide_up(share, appetite.multiple) * appetite.multiple);
  const auto now = Clock::now();
  Batch batch;
  while (batch.items < wanted && !line.calls.empty()) {
    const std::shared_ptr<Call> call = line.calls.front();
    if (call->task.request().deadline <= now) {
      drop(call, expired(), ended);
      continue;
    }
    Slice slice{call, call->results.size() - call->waiting_, 1, call->task.must_check_shared_curve()};
    if (!slice.checks_shared_curve) {
      slice.count = std::min(call->waiting_, wanted - batch.items);
      call->waiting_ -= slice.count;
      line.items -= slice.count;
      size_ -= slice.count;
    }
    if (slice.checks_shared_curve || call->waiting_ == 0) leave_line(*call);
    call->slices_out_++;
    batch.items += slice.count;
    batch.waited = std::max(batch.waited, now - call->since_);
    batch.slices.push_back(std::move(slice));
  }
  return batch;
}

bool Queue::is_wanted(const Batch& batch) {
  const auto now = Clock::now();
  const std::lock_guard lock(mutex_);
  Calls none;  // A call does not end while it has a slice out.
  return std::any_of(batch.slices.begin(), batch.slices.end(), [&](const Slice& slice) {
    if (slice.call->task.request().deadline <= now) drop(slice.call, expired(), none);
    return slice.call->status_.ok();
  });
}

void Queue::finish(const Batch& batch) {
  Calls ended;
  {
    const std::lock_guard lock(mutex_);
    for (const Slice& slice : batch.slices) {
      Call& call = *slice.call;
      call.slices_out_--;
      if (call.waiting_ == 0) {
        if (call.slices_out_ == 0) ended.push_back(slice.call);
      } else if (!closed_.ok()) {
        drop(slice.call, closed_, ended);
      } else if (slice.checks_shared_curve) {
        join_line(slice.call);
      }
    }
  }
  end(ended);
}

void Queue::close(const Status& status) {
  Calls ended;
  {
    const std::lock_guard lock(mutex_);
    closed_ = status;
    for (Line& line : lines_) {
      while (!line.calls.empty()) drop(std::shared_ptr(line.calls.front()), status, ended);
    }
    changed_.notify_all();
  }
  end(ended);
}

size_t Queue::size() const {
  const std::lock_guard lock(mutex_);
  return size_;
}

// Runs without the mutex: a callback may submit another call.
void Queue::end(const Calls& calls) {
  for (const auto& call : calls) {
    call->on_stop_.reset();  // Waits for a cancellation in progress, after which nothing else sees the call.
    Response response{call->status_};
    if (response.status.ok()) response.results = std::move(call->results);
    std::exchange(call->done_, nullptr)(std::move(response));
  }
}

}  // namespace warpside
