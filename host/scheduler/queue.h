// Admits calls, keeps them in a FairQueue for each kind until workers take their items, and answers them.
// Thread safe.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "host/scheduler/fair_queue.h"
#include "host/scheduler/policy.h"

namespace warpside {

struct QueueOptions {
  // As in EngineOptions.
  size_t capacity;
  Time::duration max_delay{};
  Time::duration max_wait{};
  std::function<Time()> clock = std::chrono::steady_clock::now;
};

// Parts of calls, of one kind, or none.
struct Assignment {
  Kind kind{};
  std::vector<CallPart> parts{};
  Seconds waited{};             // by the oldest
  bool must_stay_thin = false;  // A pack would be too slow for a deadline.
};

// What a worker has to say after a round.
struct Progress {
  std::vector<CallPart> finished{};
  std::vector<CallPart> abandoned{};                   // because their calls were dropped or expired
  std::vector<std::pair<CallPart, Status>> refused{};  // because there was no memory for their jobs
  std::vector<std::pair<Kind, Measurement>> measurements{};
  std::vector<Load> loads{};
};

class Queue {
 public:
  Queue(QueueOptions options, const std::vector<GroupProfile>& groups)
      : options_(std::move(options)), policy_(groups) {}

  // Its workers take the next numbers, and the queue may grow with it.
  void add_group(const GroupProfile& group, size_t capacity);

  [[nodiscard]] Time now() const { return options_.clock(); }
  [[nodiscard]] const DeviceProfile& profile(size_t worker) const;

  // Admits the whole call, or ends it at once.
  void push(const std::shared_ptr<Call>& call);

  // A new batch for the worker, if the policy has one. With `waits`, none means that the queue is closed.
  Assignment take(size_t worker, bool waits);
  // Up to `count` more jobs for a batch that has lanes to spare.
  Assignment top_up(const Kind& kind, size_t count);

  // Ends the calls whose last items these were.
  void report(size_t worker, Progress progress);

  // Gives the parts of a worker whose device has failed to the others. Returns false if there are none
  // left, in which case the queue closes.
  bool retire(size_t worker, const std::vector<CallPart>& parts, const std::string& cause);

  // Ends every call that has items waiting, and every later one, with this status.
  void close(const Status& status);

  // Whether one more device would help this call, if it takes `start_up` to start and then so long for each
  // unit of a job's cost. It would if the call and those queued with it need longer than that, or if the
  // workers have been busy as long.
  [[nodiscard]] bool would_gain_from(const Call& call, Seconds start_up, double seconds_per_cost);

  // Ok while it is open.
  [[nodiscard]] Status closed() const;
  [[nodiscard]] size_t size() const;
  [[nodiscard]] bool is_working(size_t worker) const;

 private:
  using Calls = std::vector<std::shared_ptr<Call>>;

  Status admit(const Call& call);
  Status check_room(const Call& call) const;
  Status check_time(const Call& call);
  FairQueue& queue_of(const Kind& kind);
  void recount(Call& call);
  void take_back(const CallPart& part, Calls& ended);
  void drop(const std::shared_ptr<Call>& call, const Status& status, Calls& ended);
  void drop_declined(Calls& ended);
  void drop_all(const Status& status, Calls& ended);
  void cancel(const std::weak_ptr<Call>& handle);
  Assignment assign(size_t worker, Time& next_due, Calls& ended);
  Assignment cut(FairQueue& queue, Range share, const std::function<size_t(Seconds)>& largest_batch,
                 Calls& ended);
  static void end(const Calls& calls);

  QueueOptions options_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Policy policy_;
  std::list<FairQueue> queues_;  // least recently served first
  std::map<std::string, size_t> items_by_client_;
  size_t size_ = 0;
  uint64_t arrivals_ = 0;
  Time busy_since_;  // when a call last found it idle
  Status closed_;
};

}  // namespace warpside
