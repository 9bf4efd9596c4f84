// Admission and the order of calls, with the test as the only worker and as the clock.
#include "host/scheduler/queue.h"

#include <gtest/gtest.h>

#include <deque>
#include <future>

#include "host/actions/workload.h"
#include "params/embedded.h"

namespace warpside {
namespace {

using namespace std::chrono_literals;

class QueueTest : public ::testing::Test {
 protected:
  // The workers take eight jobs at a time, in a few milliseconds.
  Queue& open(size_t capacity, Time::duration max_delay = {}, size_t workers = 1) {
    return queue_.emplace(QueueOptions{capacity, max_delay, {}, [this] { return now_; }},
                          std::vector<GroupProfile>{{{1, 1, 8, false, 1e-9}, workers}});
  }

  // The response arrives in the returned slot.
  std::optional<Response>& push(Request request) {
    auto& slot = responses_.emplace_back();
    queue_->push(
        std::make_shared<Call>(Actions(kCatalog).task_for(std::move(request)), [&slot](Response response) {
          EXPECT_FALSE(slot.has_value()) << "answered twice";
          slot = std::move(response);
        }));
    return slot;
  }

  // Takes a batch, and is at once free for another.
  std::vector<CallPart> take(size_t worker = 0) {
    std::vector<CallPart> parts = queue_->take(worker, false).parts;
    queue_->report(worker, {});
    return parts;
  }

  void finish(std::vector<CallPart> parts) { queue_->report(0, {.finished = std::move(parts)}); }

  static Request keys(size_t count, const char* set = "csidh-512") {
    return {.set = set, .operation = Operation::kGenerate, .count = count};
  }

  static Request keys_for(const char* client, size_t count) {
    return {.set = "csidh-512", .operation = Operation::kGenerate, .count = count, .client = client};
  }

  static std::optional<Code> code_of(const std::optional<Response>& response) {
    return response ? std::optional(response->status.code) : std::nullopt;
  }

  static bool validates(const CallPart& part) {
    return part.call->current().task->request().operation == Operation::kValidate;
  }

  static size_t jobs_in(const std::vector<CallPart>& parts, const std::string& client = "") {
    size_t jobs = 0;
    for (const CallPart& part : parts) jobs += part.call->request().client == client ? part.count : 0;
    return jobs;
  }

  Time now_ = Time() + 1h;
  std::deque<std::optional<Response>> responses_;
  std::optional<Queue> queue_;
};

TEST_F(QueueTest, AFullBatchMergesCallsAndLeavesAtOnce) {
  open(100, 1h);
  auto& first = push(keys(3));
  auto& second = push(keys(7));
  push(keys(6));
  const auto batch = take();
  ASSERT_EQ(batch.size(), 2U);
  EXPECT_EQ(batch[1].count, 5U);
  const auto rest = take();
  EXPECT_EQ(rest.at(0).first, 5U);

  finish(rest);
  EXPECT_FALSE(first || second);
  finish(batch);
  EXPECT_EQ(first.value().results.size(), 3U);
  EXPECT_EQ(second.value().results.size(), 7U);
}

TEST_F(QueueTest, APartialBatchWaitsOnlyIfADelayIsSet) {
  open(100, 30ms);
  push(keys(2));
  now_ += 29ms;
  EXPECT_EQ(jobs_in(take()), 0U);
  now_ += 1ms;
  EXPECT_EQ(jobs_in(take()), 2U);

  open(100);
  push(keys(2));
  EXPECT_EQ(jobs_in(take()), 2U);
}

TEST_F(QueueTest, AWaitingWorkerLeavesWhenItsBatchFills) {
  now_ = std::chrono::steady_clock::now();
  Queue& queue = open(100, 1h);
  push(keys(7));
  auto batch = std::async(std::launch::async, [&] { return queue.take(0, true); });
  push(keys(1));
  EXPECT_EQ(jobs_in(batch.get().parts), 8U);
}

TEST_F(QueueTest, SetsTakeTurns) {
  open(1000);
  push(keys(400, "ctidh-2048"));
  take();
  push(keys(16));
  std::vector<std::string_view> served(4);
  for (auto& name : served) name = take().at(0).call->current().kind.name;
  EXPECT_EQ(served, (std::vector<std::string_view>{"csidh-512", "ctidh-2048", "csidh-512", "ctidh-2048"}));
}

TEST_F(QueueTest, ClientsShareEachBatchEqually) {
  open(1000);
  for (int i = 0; i < 50; i++) push(keys_for("flood", 7));
  push(keys_for("modest", 5));
  EXPECT_EQ(jobs_in(take(), "modest"), 4U);
  const auto next = take();
  EXPECT_EQ(jobs_in(next, "modest"), 1U);
  EXPECT_EQ(jobs_in(next, "flood"), 7U);
}

TEST_F(QueueTest, MoreClientsThanABatchHoldsTakeTurns) {
  open(1000);
  const std::string names = "abcdefghijkl";
  for (const char name : names) push(keys_for(std::string(1, name).c_str(), 10));
  std::string served;
  for (int i = 0; i < 3; i++) {
    for (const CallPart& part : take()) served += part.call->request().client;
  }
  EXPECT_EQ(served, names + names);
}

TEST_F(QueueTest, AClientsUrgentCallsGoFirstButNotForEver) {
  open(100);
  const auto urgent = [&] {
    Request request = keys(8);
    request.deadline = now_ + 10s;
    return request;
  };
  push(keys(3));
  push(urgent());
  EXPECT_EQ(take().at(0).count, 8U);
  now_ += 51s;
  push(urgent());
  EXPECT_EQ(take().at(0).count, 3U);
}

TEST_F(QueueTest, ACallIsAdmittedWholeOrNotAtAll) {
  const Queue& queue = open(10);
  EXPECT_EQ(code_of(push(keys(11))), Code::kTooLarge);
  EXPECT_EQ(code_of(push(keys(8))), std::nullopt);
  EXPECT_EQ(code_of(push(keys(3))), Code::kQueueFull);
  EXPECT_EQ(code_of(push(keys(0))), Code::kOk);
  EXPECT_EQ(queue.size(), 8U);
  take();
  EXPECT_EQ(code_of(push(keys(10))), std::nullopt);
}

TEST_F(QueueTest, AClientThatFillsTheQueueLeavesOthersTheirShares) {
  const Queue& queue = open(12);
  push(keys_for("flood", 12));
  EXPECT_EQ(code_of(push(keys_for("flood", 1))), Code::kQueueFull);
  EXPECT_EQ(code_of(push(keys_for("second", 7))), Code::kQueueFull);
  EXPECT_EQ(code_of(push(keys_for("second", 6))), std::nullopt);
  EXPECT_EQ(code_of(push(keys_for("third", 4))), std::nullopt);
  for (int i = 0; i < 100; i++) push(keys_for(std::to_string(i).c_str(), 1));
  EXPECT_EQ(queue.size(), 24U);
}

TEST_F(QueueTest, CancellingDropsWhatHasNotStarted) {
  Queue& queue = open(100);
  std::stop_source stop;
  Request request = keys(20);
  request.stop = stop.get_token();
  auto& started = push(request);
  auto& waiting = push(request);
  const auto batch = take();
  EXPECT_FALSE(batch.at(0).call->is_dropped);
  stop.request_stop();
  EXPECT_TRUE(batch.at(0).call->is_dropped);
  EXPECT_EQ(queue.size(), 0U);
  EXPECT_EQ(code_of(waiting), Code::kCancelled);
  EXPECT_EQ(code_of(started), std::nullopt) << "a worker still writes its results";
  queue.report(0, {.abandoned = batch});
  EXPECT_EQ(code_of(started), Code::kCancelled);
  EXPECT_TRUE(started.value().results.empty());
  EXPECT_EQ(code_of(push(request)), Code::kCancelled);
}

TEST_F(QueueTest, ExpiredCallsNeverRun) {
  open(100);
  Request request = keys(3);
  request.deadline = now_ + 20ms;
  auto& expired = push(request);
  push(keys(1));
  now_ = request.deadline;
  EXPECT_EQ(jobs_in(take()), 1U);
  EXPECT_EQ(code_of(expired), Code::kDeadlineExceeded);
  EXPECT_EQ(code_of(push(request)), Code::kDeadlineExceeded);
}

TEST_F(QueueTest, ASharedCurveIsCheckedBeforeItsItemsAndMayBeClosedOn) {
  Queue& queue = open(100);
  auto& response =
      push({.set = "csidh-512", .operation = Operation::kDerive, .secrets = {{}, {}, {}}, .curves = {{}}});
  const auto check = take();
  EXPECT_EQ(jobs_in(check), 1U);
  EXPECT_TRUE(validates(check.at(0)));
  EXPECT_EQ(queue.size(), 3U);
  auto& waiting = push(keys(1));

  queue.close({Code::kUnavailable, "closed"});
  EXPECT_EQ(code_of(waiting), Code::kUnavailable);
  finish(check);
  EXPECT_EQ(code_of(response), Code::kUnavailable);
  EXPECT_EQ(queue.size(), 0U);
  EXPECT_TRUE(queue.take(0, true).parts.empty());
  EXPECT_EQ(code_of(push(keys(1))), Code::kUnavailable);
}

TEST_F(QueueTest, AFailedWorkersPartsAreQueuedAgain) {
  Queue& queue = open(100, {}, 2);
  auto& keygen = push(keys(30));
  auto& derive =
      push({.set = "ctidh-512", .operation = Operation::kDerive, .secrets = {{}, {}, {}}, .curves = {{}}});
  std::vector<CallPart> held = take(1);
  held.push_back(take(1).at(0));
  ASSERT_TRUE(validates(held[0]));
  EXPECT_TRUE(queue.retire(1, held, "on fire"));
  EXPECT_EQ(queue.size(), 33U);

  std::vector<int> times_served(30);
  held.clear();
  for (auto batch = take(); !batch.empty(); batch = take())
    held.insert(held.end(), batch.begin(), batch.end());
  for (const CallPart& part : held) {
    for (size_t i = 0; i < part.count && !validates(part); i++) times_served.at(part.first + i)++;
  }
  EXPECT_EQ(times_served, std::vector(30, 1));
  EXPECT_EQ(jobs_in(held), 31U);

  EXPECT_FALSE(queue.retire(0, held, "flooded"));
  EXPECT_EQ(code_of(keygen), Code::kUnavailable);
  EXPECT_EQ(derive.value().status.message, "every device has failed: flooded");
  EXPECT_EQ(queue.size(), 0U);
}

}  // namespace
}  // namespace warpside
