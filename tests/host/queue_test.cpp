// The batching policy, with the test as the only worker.
#include "host/queue.h"

#include <gtest/gtest.h>

#include <deque>
#include <future>

#include "params/embedded.h"

namespace warpside {
namespace {

using namespace std::chrono_literals;

class QueueTest : public ::testing::Test {
 protected:
  // The response arrives in the returned slot.
  std::optional<Response>& push(Queue& queue, Request request) {
    auto& slot = responses_.emplace_back();
    queue.push(std::make_shared<Queue::Call>(Task(kCatalog, std::move(request)), [&slot](Response response) {
      EXPECT_FALSE(slot.has_value()) << "answered twice";
      slot = std::move(response);
    }));
    return slot;
  }

  static Request keys(size_t count, const char* set = "csidh-512") {
    return {.set = set, .operation = Operation::kGenerate, .count = count};
  }

  static std::optional<Code> code_of(const std::optional<Response>& response) {
    return response ? std::optional(response->status.code) : std::nullopt;
  }

  Appetite eight_{.most = 8, .multiple = 1};
  std::deque<std::optional<Response>> responses_;
};

TEST_F(QueueTest, AFullBatchMergesCallsAndLeavesAtOnce) {
  Queue queue(100, 1h);
  auto& first = push(queue, keys(3));
  auto& second = push(queue, keys(13));
  const auto batch = queue.take(eight_);
  ASSERT_EQ(batch.slices.size(), 2U);
  EXPECT_EQ(batch.slices[1].count, 5U);
  const auto rest = queue.take(eight_);
  EXPECT_EQ(rest.slices.at(0).first, 5U);

  queue.finish(rest);
  EXPECT_FALSE(first || second);
  queue.finish(batch);
  EXPECT_EQ(first.value().results.size(), 3U);
  EXPECT_EQ(second.value().results.size(), 13U);
}

TEST_F(QueueTest, APartialBatchWaitsForItsDelay) {
  Queue queue(100, 30ms);
  push(queue, keys(2));
  const auto batch = queue.take(eight_);
  EXPECT_EQ(batch.items, 2U);
  EXPECT_GE(batch.waited, 30ms);
}

TEST_F(QueueTest, AWaitingWorkerLeavesWhenItsBatchFills) {
  Queue queue(100, 1h);
  push(queue, keys(7));
  auto batch = std::async(std::launch::async, [&] { return queue.take(eight_); });
  push(queue, keys(1));
  EXPECT_EQ(batch.get().items, 8U);
}

TEST_F(QueueTest, WorkersShareABacklogInWholePacks) {
  Queue queue(100, 0s);
  push(queue, keys(40));
  Appetite one_of_four{.most = 64, .multiple = 8, .shares = 4};
  EXPECT_EQ(queue.take(one_of_four).items, 16U);
}

TEST_F(QueueTest, AWideDeviceLeavesShortBacklogsAlone) {
  Queue queue(100, 0s);
  push(queue, keys(19));
  push(queue, keys(20, "ctidh-512"));
  push(queue, keys(19, "ctidh-511"));
  Appetite gpu{.most = 1000, .multiple = 32, .fewest = 20};
  EXPECT_EQ(queue.take(gpu).slices.at(0).call->task.set().name, "ctidh-512");
}

TEST_F(QueueTest, SetsTakeTurns) {
  Queue queue(1000, 0s);
  push(queue, keys(400, "ctidh-2048"));
  queue.take(eight_);
  push(queue, keys(16));
  std::vector<std::string_view> served(4);
  for (auto& name : served) name = queue.take(eight_).slices.at(0).call->task.set().name;
  EXPECT_EQ(served, (std::vector<std::string_view>{"csidh-512", "ctidh-2048", "csidh-512", "ctidh-2048"}));
}

TEST_F(QueueTest, ACallIsAdmittedWholeOrNotAtAll) {
  Queue queue(10, 0s);
  EXPECT_EQ(code_of(push(queue, keys(11))), Code::kTooLarge);
  EXPECT_EQ(code_of(push(queue, keys(8))), std::nullopt);
  EXPECT_EQ(code_of(push(queue, keys(3))), Code::kQueueFull);
  EXPECT_EQ(code_of(push(queue, keys(0))), Code::kOk);
  EXPECT_EQ(queue.size(), 8U);
  queue.take(eight_);
  EXPECT_EQ(code_of(push(queue, keys(10))), std::nullopt);
}

TEST_F(QueueTest, CancellingDropsWhatHasNotStarted) {
  Queue queue(100, 0s);
  std::stop_source stop;
  Request request = keys(20);
  request.stop = stop.get_token();
  auto& started = push(queue, request);
  auto& waiting = push(queue, request);
  const auto batch = queue.take(eight_);
  EXPECT_TRUE(queue.is_wanted(batch));
  stop.request_stop();
  EXPECT_FALSE(queue.is_wanted(batch));
  EXPECT_EQ(queue.size(), 0U);
  EXPECT_EQ(code_of(waiting), Code::kCancelled);
  EXPECT_EQ(code_of(started), std::nullopt) << "a worker still writes its results";
  queue.finish(batch);
  EXPECT_EQ(code_of(started), Code::kCancelled);
  EXPECT_TRUE(started.value().results.empty());
  EXPECT_EQ(code_of(push(queue, request)), Code::kCancelled);
}

TEST_F(QueueTest, ABatchGoesOnWhileAnyOfItsCallsDoes) {
  Queue queue(100, 0s);
  std::stop_source stop;
  Request request = keys(1);
  request.stop = stop.get_token();
  auto& cancelled = push(queue, request);
  auto& kept = push(queue, keys(1));
  const auto batch = queue.take(eight_);
  stop.request_stop();
  EXPECT_TRUE(queue.is_wanted(batch));
  queue.finish(batch);
  EXPECT_EQ(code_of(cancelled), Code::kCancelled);
  EXPECT_EQ(code_of(kept), Code::kOk);
}

TEST_F(QueueTest, ExpiredCallsNeverRun) {
  Queue queue(100, 0s);
  Request request = keys(3);
  request.deadline = Queue::Clock::now() + 20ms;
  auto& expired = push(queue, request);
  push(queue, keys(1));
  std::this_thread::sleep_until(request.deadline);
  EXPECT_EQ(queue.take(eight_).items, 1U);
  EXPECT_EQ(code_of(expired), Code::kDeadlineExceeded);
  EXPECT_EQ(code_of(push(queue, request)), Code::kDeadlineExceeded);
}

TEST_F(QueueTest, ASharedCurveIsCheckedBeforeItsItemsAndMayBeClosedOn) {
  Queue queue(100, 0s);
  const Request request{
      .set = "csidh-512", .operation = Operation::kDerive, .secrets = {{}, {}, {}}, .curves = {{}}};
  auto& response = push(queue, request);
  const auto check = queue.take(eight_);
  EXPECT_EQ(check.items, 1U);
  EXPECT_TRUE(check.slices.at(0).checks_shared_curve);
  EXPECT_EQ(queue.size(), 3U);
  auto& waiting = push(queue, keys(1));

  queue.close({Code::kUnavailable, "closed"});
  EXPECT_EQ(code_of(waiting), Code::kUnavailable);
  queue.finish(check);
  EXPECT_EQ(code_of(response), Code::kUnavailable);
  EXPECT_EQ(queue.size(), 0U);
  EXPECT_EQ(queue.take(eight_).items, 0U);
  EXPECT_EQ(code_of(push(queue, keys(1))), Code::kUnavailable);
}

}  // namespace
}  // namespace warpside
