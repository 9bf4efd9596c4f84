// A workload that the product has never heard of, on the real scheduler. Its jobs count down to zero.
#include <gtest/gtest.h>

#include "host/scheduler/worker.h"
#include "host/workload/jobs_of_task.h"
#include "host/workload/workload.h"

namespace warpside {
namespace {

struct Countdown {
  struct Job {
    uint8_t left;
    uint8_t rounds;
    friend bool is_running(const Job& job) { return job.left > 0; }
  };
  static int progress(const Job& job) { return job.rounds; }
};

// An item is one byte, and its result the rounds that it took, plus those of the preceding task's item. That
// task counts down from `count`.
class CountdownTask final : public Task {
 public:
  using Traits = Countdown;
  using Task::Task;

  [[nodiscard]] Kind kind() const override { return {"countdown", {"countdown", 0, nullptr}}; }
  [[nodiscard]] double cost_of_item() const override { return 1; }
  [[nodiscard]] std::unique_ptr<Task> preceding_task() const override {
    if (request_.count == 0) return nullptr;
    return std::make_unique<CountdownTask>(Request{.set = "",
                                                   .operation = Operation::kPublicKey,
                                                   .secrets = {{static_cast<uint8_t>(request_.count)}},
                                                   .count = request_.count - 1});
  }
  void take_preceding_results(std::span<const Result> results) override { before_ = results[0].curve.at(0); }
  [[nodiscard]] std::unique_ptr<StartedJobs> start_items(size_t first, std::span<Result> results,
                                                         const RandomSource& random) const override {
    return std::make_unique<JobsOfTask<CountdownTask>>(*this, first, results, random);
  }

  Status load(size_t item, const RandomSource& /*random*/, Countdown::Job& job, Result& /*result*/) const {
    job.left = 99;
    if (request_.secrets[item].size() != 1) return {Code::kWrongLength, "not one byte"};
    job.left = request_.secrets[item][0];
    return {};
  }
  static void resume(size_t /*item*/, Countdown::Job& /*job*/) {}
  void finish(const Countdown::Job& job, Result& result) const {
    result.curve = {static_cast<uint8_t>(before_ + job.rounds)};
  }
  static double cost_left(const Countdown::Job& job) { return job.left; }

 private:
  uint8_t before_ = 0;
};

struct CountingDevice final : Device {
  size_t advance(const Program& /*program*/, JobList jobs) override {
    for (Countdown::Job* job : jobs_of<Countdown>(jobs)) {
      job->left--;
      job->rounds++;
    }
    round_sizes.push_back(jobs.size());
    return 1;
  }
  std::vector<size_t> round_sizes;
};

TEST(AnotherWorkload, RunsAfterItsPrecedingTasksAndLosesOnlyItsBadItem) {
  Queue queue({100},
              {{{.lanes = 8, .width = 8, .largest_batch = 8, .merges = false, .seconds_per_cost = 1}, 1}});
  Response response;
  Request request{.set = "", .operation = Operation::kPublicKey, .secrets = {{1}, {}, {4}}, .count = 2};
  queue.push(std::make_shared<Call>(std::make_unique<CountdownTask>(std::move(request)), [&](Response done) {
    response = std::move(done);
    queue.close({Code::kUnavailable, "the test is over"});
  }));
  EXPECT_EQ(queue.size(), 3U);
  CountingDevice device;
  Worker(queue, 0, device, "counting", {}).work();

  EXPECT_EQ(device.round_sizes, (std::vector<size_t>{1, 1, 1, 2, 1, 1, 1}));
  ASSERT_EQ(response.results.size(), 3U);
  EXPECT_EQ(response.results[0].curve, SecretBytes{1 + 2 + 1});
  EXPECT_EQ(response.results[1].status.code, Code::kWrongLength);
  EXPECT_EQ(response.results[2].curve, SecretBytes{1 + 2 + 4});
}

}  // namespace
}  // namespace warpside
