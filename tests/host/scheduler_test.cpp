// The scheduling policy in simulated time. A CPU thread does 8 jobs in 24 ms, so 333 a second. A GPU's
// two streams each do up to 8,448 in 500 ms, so 33,792 a second together.
#include <gtest/gtest.h>

#include <algorithm>

#include "host/actions/workload.h"
#include "tests/support/simulation.h"

namespace warpside::testing {
namespace {

using namespace std::chrono_literals;
using Outcomes = std::vector<const Simulation::Outcome*>;

constexpr double kPack = 0.024;
constexpr double kLaunch = 0.5;
constexpr double kCpuRate = 8 / kPack;
constexpr double kGpuRate = 2 * 8448 / kLaunch;

Outcomes send_steadily(Simulation& simulation, double calls_per_second, double seconds,
                       Simulation::Order order) {
  Outcomes outcomes;
  for (int i = 0; i < calls_per_second * seconds; i++)
    outcomes.push_back(&simulation.send(simulation.now() + i / calls_per_second, order));
  return outcomes;
}

double count(const Outcomes& outcomes, Code code) {
  return static_cast<double>(
      std::ranges::count(outcomes, code, [](const auto* one) { return one->status.code; }));
}

double worst_latency(const Outcomes& outcomes) {
  return std::ranges::max(outcomes, {}, &Simulation::Outcome::latency)->latency();
}

TEST(SchedulerTest, ALoneCallWaitsForNoLaunchAndNoBatch) {
  Simulation simulation({cpu_like(2), h100_like()});
  const Outcomes calls = send_steadily(simulation, 10, 2, {});
  simulation.run();
  EXPECT_NEAR(worst_latency(calls), kPack, 1e-6);
  EXPECT_EQ(simulation.device(2).busy + simulation.device(3).busy, 0);
}

TEST(SchedulerTest, WhatTheCpusFinishBeforeALaunchStaysWithThem) {
  Simulation simulation({cpu_like(4), h100_like()});
  const auto& call = simulation.send(0, {.items = 480});
  simulation.run();
  EXPECT_NEAR(call.latency(), 480 / (4 * kCpuRate), kPack);
  EXPECT_EQ(simulation.device(4).busy + simulation.device(5).busy, 0);
}

TEST(SchedulerTest, ALargeCallTakesOneLaunchWithTheCpusBusyBesideIt) {
  Simulation simulation({cpu_like(4), h100_like()});
  const auto& call = simulation.send(0, {.items = 10000});
  simulation.run();
  EXPECT_LT(call.latency(), 1.2 * kLaunch);
  for (size_t cpu = 0; cpu < 4; cpu++) EXPECT_GT(simulation.device(cpu).busy, 0.8 * kLaunch);
}

TEST(SchedulerTest, UnderLoadEveryDeviceStaysBusy) {
  Simulation simulation({cpu_like(4), h100_like(), h100_like()});
  for (int i = 0; i < 12; i++) simulation.send(0, {.items = 16384});
  simulation.run();
  EXPECT_LT(simulation.now(), 1.1 * 12 * 16384 / (2 * kGpuRate + 4 * kCpuRate));
  for (size_t worker = 0; worker < 8; worker++)
    EXPECT_GT(simulation.device(worker).busy, 0.9 * simulation.now()) << worker;
}

TEST(SchedulerTest, NewJobsJoinARunningLaunch) {
  SimulatedGroup one_stream = h100_like();
  one_stream.told.workers = 1;
  Simulation simulation({one_stream});
  const Outcomes calls = send_steadily(simulation, 50, 2, {.items = 100});
  simulation.run();
  EXPECT_LT(worst_latency(calls), 1.1 * kLaunch);
}

TEST(SchedulerTest, TheThinLastRoundsOfOneBatchShareLaunchesWithTheNext) {
  SimulatedGroup one_stream = h100_like();
  one_stream.told.workers = 1;
  one_stream.told.largest_batch = 8192;
  Simulation simulation({one_stream});
  simulation.device(0).has_straggler = true;
  const auto& first = simulation.send(0, {.items = 8192});
  for (int i = 0; i < 4; i++) simulation.send(0, {.items = 8191});
  simulation.run();
  EXPECT_GT(first.latency(), 3 * kLaunch);
  EXPECT_GE(std::ranges::min(simulation.device(0).round_sizes), 8191U);
}

TEST(SchedulerTest, ABurstSharesThePackOfItsFirstCall) {
  Simulation simulation({cpu_like(1)});
  const Outcomes calls = send_steadily(simulation, 8000, 0.001, {});
  simulation.run();
  EXPECT_LT(worst_latency(calls), 1.1 * kPack);
}

TEST(SchedulerTest, IdleThreadsShareOutAShortCallButNotALongerOne) {
  Simulation simulation({ifma_like(8), h100_like()});
  const auto& one_each = simulation.send(0, {.items = 8});
  const auto& two_each = simulation.send(1, {.items = 15});
  simulation.run();
  EXPECT_NEAR(one_each.latency(), kPack / 4, 1e-6);
  EXPECT_NEAR(two_each.latency(), kPack / 2, 1e-6);

  Simulation fresh({ifma_like(8)});
  fresh.send(0, {.items = 24});
  fresh.run();
  double busy = 0;
  for (size_t worker = 0; worker < 8; worker++) busy += fresh.device(worker).busy;
  EXPECT_LE(busy, 5 * kPack + 1e-6) << "one by one, they would take as long as six packs";
}

TEST(SchedulerTest, PacksDoNotMakeALoneCallLookHopeless) {
  Simulation simulation({ifma_like(1)});
  for (int i = 0; i < 10; i++) simulation.send(i, {.items = 8});
  const auto& lone = simulation.send(10, {.timeout = 0.4 * kPack});
  simulation.run();
  EXPECT_EQ(lone.status.code, Code::kOk);
}

TEST(SchedulerTest, LoneCallsDoNotMakeAPackLookQuick) {
  for (const size_t items : {1, 3}) {
    SimulatedGroup cpu = ifma_like(1);
    cpu.seconds = 2 * kPack;
    Simulation simulation({cpu});
    for (int i = 0; i < 10; i++) simulation.send(i, {.items = items});
    const auto& hopeless = simulation.send(10, {.items = 8, .timeout = 0.7 * kPack});
    simulation.run();
    EXPECT_EQ(hopeless.status.code, Code::kDeadlineExceeded) << items;
    EXPECT_EQ(hopeless.latency(), 0) << items;
  }
}

TEST(SchedulerTest, ACallThatIsInTimeOnlyAloneGetsNoCompany) {
  Simulation simulation({ifma_like(1)});
  simulation.send(0, {.items = 8});
  const auto& urgent = simulation.send(1, {.timeout = 0.4 * kPack});
  const auto& patient = simulation.send(1, {.items = 7});
  simulation.run();
  EXPECT_EQ(urgent.status.code, Code::kOk);
  EXPECT_LT(urgent.latency(), 0.4 * kPack);
  EXPECT_EQ(patient.status.code, Code::kOk);
}

TEST(SchedulerTest, RunningJobsAloneCostsNoThroughputUnderLoad) {
  Simulation simulation({ifma_like(4)});
  const Outcomes calls = send_steadily(simulation, 0.95 * 4 * kCpuRate, 5, {});
  simulation.run();
  EXPECT_LT(worst_latency(calls), 8 * kPack);
}

TEST(SchedulerTest, ATrickleOfCallsStillFillsPacks) {
  Simulation simulation({cpu_like(1)});
  const Outcomes calls = send_steadily(simulation, 0.95 * kCpuRate, 5, {});
  simulation.run();
  EXPECT_LT(worst_latency(calls), 8 * kPack);
}

TEST(SchedulerTest, AShortCallDoesNotWaitForALongBatchToDrain) {
  Simulation simulation({cpu_like(1)});
  const auto& slow = simulation.send(0, {.items = 8, .set = "ctidh-2048"});
  const auto& quick = simulation.send(0.001, {});
  simulation.run();
  EXPECT_LT(quick.latency(), 0.7 * slow.latency());
}

TEST(SchedulerTest, ALoneCallDoesNotQueueBehindALargeOneOfItsSet) {
  Simulation simulation({ifma_like(1)});
  simulation.send(0, {.items = 2000});
  const Outcomes lone = send_steadily(simulation, 3, 2, {});
  simulation.run();
  // It waits for a round of the large call before its own first round, and for one after.
  EXPECT_LT(worst_latency(lone), 2 * 8 * kPack / 13 + kPack / 4 + 1e-6);
}

TEST(SchedulerTest, CheapItemsDoNotQueueBehindCostlyOnesOfTheirSet) {
  Simulation simulation({cpu_like(1)});
  const auto& costly = simulation.send(0, {.items = 8, .bound = 127});
  const auto& cheap = simulation.send(0.01, {.items = 8, .bound = 1});
  simulation.run();
  EXPECT_LT(cheap.latency(), kPack);
  EXPECT_GT(costly.latency(), 40 * kPack);
}

TEST(SchedulerTest, ANewcomerGoesFirstButAStreamOfThemStarvesNobody) {
  Simulation simulation({cpu_like(1)});
  const auto& slow = simulation.send(0, {.items = 8, .set = "ctidh-2048"});
  const double slow_round = 64 * kPack / 13;
  simulation.send(slow_round / 2, {.items = 8});
  send_steadily(simulation, 2 * kCpuRate / 8, 20, {.items = 8});
  simulation.run();
  EXPECT_LT(slow.latency(), 10);

  Simulation fresh({cpu_like(1)});
  fresh.send(0, {.items = 8, .set = "ctidh-2048"});
  fresh.send(slow_round / 2, {.items = 3});
  fresh.run();
  EXPECT_EQ(fresh.device(0).round_sizes.at(1), 3U);
}

TEST(SchedulerTest, AClientGetsNoMoreTimeByHavingManyKindsOfWork) {
  Simulation simulation({cpu_like(1)});
  for (const char* set : {"csidh-512", "ctidh-511", "ctidh-512", "simba-512"}) {
    for (const uint32_t bound : {7, 15, 31, 63, 127}) {
      for (const size_t items : {1, 8})
        simulation.send(0, {.items = items, .set = set, .client = "many", .bound = bound});
    }
  }
  const auto& lone = simulation.send(0.5, {.client = "one"});
  simulation.run();
  EXPECT_LT(lone.latency(), 2.2 * kPack);
  EXPECT_GT(simulation.now(), 10);
}

TEST(SchedulerTest, EstimatesRecoverFromAStallWithinTwoSeconds) {
  for (const size_t items : {1, 64}) {
    for (const int calls_before : {0, 10}) {
      Simulation simulation({ifma_like(1)});
      const double cost = items == 1 ? kPack / 4 : 8 * kPack;
      for (int i = 0; i < calls_before + 8; i++) {
        simulation.device(0).stall = i < calls_before ? 0 : 4;
        simulation.send(simulation.now(), {.items = items});
        simulation.run();
      }
      const Outcomes calls = send_steadily(simulation, 4, 4, {.items = items, .timeout = 5 * cost});
      simulation.run();
      EXPECT_EQ(count({calls.begin() + 7, calls.end()}, Code::kOk), 9) << items << " after " << calls_before;
    }
  }
}

TEST(SchedulerTest, AStragglerHoldsUpNeitherItsBatchNorTheNext) {
  Simulation simulation({cpu_like(1)});
  simulation.device(0).has_straggler = true;
  const auto& straggler = simulation.send(0, {});
  const auto& neighbours = simulation.send(0, {.items = 7});
  const auto& next = simulation.send(0.01, {.items = 4});
  simulation.send(0.01, {.items = 4});
  simulation.run();
  EXPECT_LT(neighbours.latency(), 1.1 * kPack);
  EXPECT_LT(next.answered, straggler.answered - kPack);
}

TEST(SchedulerTest, AnUrgentCallPassesABacklogOnADeviceThatIsInTime) {
  Simulation simulation({cpu_like(4), h100_like()});
  for (int i = 0; i < 4; i++) simulation.send(0, {.items = 16384});
  const Outcomes urgent = send_steadily(simulation, 10, 1, {.timeout = 0.4});
  simulation.run();
  EXPECT_EQ(count(urgent, Code::kOk), 10);
}

SimulatedGroup gpu_for_512_bits() {
  SimulatedGroup gpu = h100_like();
  gpu.told.declines = [](const Kind& kind) { return kernel_of<Actions>(kind.program) > 0; };
  return gpu;
}

TEST(SchedulerTest, ADeviceGetsNothingThatItDeclinesAndNobodyWaitsForIt) {
  Simulation simulation({cpu_like(1), gpu_for_512_bits()});
  const auto& declined = simulation.send(0, {.items = 2000, .set = "ctidh-1024"});
  simulation.run();
  EXPECT_TRUE(declined.status.ok());
  EXPECT_EQ(simulation.device(0).finished, 2000U);
  simulation.send(simulation.now(), {.items = 2000});
  simulation.run();
  EXPECT_GT(simulation.device(1).finished + simulation.device(2).finished, 1000U);
}

TEST(SchedulerTest, ACallThatEveryWorkingDeviceDeclinesIsRefused) {
  Simulation simulation({cpu_like(1), gpu_for_512_bits()});
  simulation.device(0).rounds_until_failure = 1;
  const auto& stranded = simulation.send(0, {.items = 200, .set = "ctidh-1024"});
  const auto& later = simulation.send(100, {.set = "ctidh-1024"});
  const auto& other = simulation.send(100, {});
  simulation.run();
  EXPECT_EQ(stranded.status.code, Code::kUnavailable);
  EXPECT_EQ(later.status.code, Code::kUnavailable);
  EXPECT_TRUE(other.answered > 0 && other.status.ok());
}

TEST(SchedulerTest, ItLearnsThatADeviceIsSlowerThanItWasTold) {
  SimulatedGroup gpu = h100_like();
  gpu.seconds = 3;
  Simulation simulation({cpu_like(2), gpu});
  Outcomes calls;
  for (int i = 0; i < 4; i++) calls.push_back(&simulation.send(10 * i, {.items = 1280}));
  simulation.run();
  EXPECT_NEAR(calls.front()->latency(), gpu.seconds, 0.3);
  EXPECT_NEAR(calls.back()->latency(), 1280 / (2 * kCpuRate), 0.1);
}

TEST(SchedulerTest, ItLearnsThatADeviceIsFasterThanItWasTold) {
  SimulatedGroup gpu = h100_like();
  gpu.seconds = 0.1;
  Simulation simulation({cpu_like(2), gpu});
  const auto& before = simulation.send(0, {.items = 256});
  for (int i = 1; i < 4; i++) simulation.send(10 * i, {.items = 2000});
  const auto& after = simulation.send(50, {.items = 256});
  simulation.run();
  EXPECT_NEAR(before.latency(), 256 / (2 * kCpuRate), kPack);
  EXPECT_LT(after.latency(), 0.13);
}

TEST(SchedulerTest, WhicheverGroupFailsTheOtherFinishesItsJobs) {
  for (const size_t first_to_fail : {0, 2}) {
    Simulation simulation({cpu_like(2), h100_like()});
    simulation.device(first_to_fail).rounds_until_failure = 3;
    simulation.device(first_to_fail + 1).rounds_until_failure = 5;
    const Outcomes calls{&simulation.send(0, {.items = 2000}), &simulation.send(20, {})};
    simulation.run();
    EXPECT_EQ(count(calls, Code::kOk), 2);
    EXPECT_GT(calls[1]->latency(), 0);
    EXPECT_EQ(simulation.device(2 - first_to_fail).finished + simulation.device(3 - first_to_fail).finished,
              2001U);
  }
}

TEST(SchedulerTest, TenTimesTooMuchIsRefusedAtOnceAndTheRestIsInTime) {
  for (const double timeout : {0.1, 1.0}) {
    Simulation simulation({cpu_like(2)});
    const Outcomes calls = send_steadily(simulation, 20 * kCpuRate, 4, {.timeout = timeout});
    simulation.run();
    EXPECT_GT(count(calls, Code::kOk), 0.9 * 2 * kCpuRate * 4) << timeout;
    // Before the first measurement it gives calls the benefit of the doubt.
    const Outcomes later(calls.begin() + std::ssize(calls) / 2, calls.end());
    EXPECT_LT(count(later, Code::kDeadlineExceeded), 0.02 * count(later, Code::kOk)) << timeout;
    for (const auto* call : later)
      ASSERT_TRUE(call->status.code != Code::kOverloaded || call->latency() < 1e-6);
  }
}

TEST(SchedulerTest, AHopelessCallIsRefusedByAnIdleEngine) {
  Simulation simulation({cpu_like(1)});
  const auto& hopeless = simulation.send(0, {.items = 10000, .timeout = 1});
  const auto& tight = simulation.send(1, {.items = 320, .timeout = 1});
  simulation.run();
  EXPECT_EQ(hopeless.status.code, Code::kDeadlineExceeded);
  EXPECT_EQ(hopeless.latency(), 0);
  EXPECT_TRUE(tight.status.ok());
}

TEST(SchedulerTest, AdmissionCountsCostAndNotItems) {
  const auto admitted = [](const char* set) {
    Simulation simulation({cpu_like(1)}, 3s);
    simulation.send(0, {.items = 64, .set = set});
    simulation.run();
    const Outcomes calls = send_steadily(simulation, 1e6, 0.002, {.set = set});
    simulation.run();
    EXPECT_EQ(count(calls, Code::kOk) + count(calls, Code::kOverloaded), 2000);
    EXPECT_NEAR(worst_latency(calls), 3, 0.5) << set;
    return count(calls, Code::kOk);
  };
  EXPECT_GT(admitted("ctidh-512"), 3 * admitted("ctidh-1024"));
}

TEST(SchedulerTest, AFloodingClientDoesNotStarveAnother) {
  Simulation simulation({cpu_like(2)}, 2s);
  send_steadily(simulation, 100, 4, {.items = 64, .client = "flood"});
  const Outcomes modest = send_steadily(simulation, 20, 4, {.timeout = 1, .client = "modest"});
  simulation.run();
  EXPECT_EQ(count(modest, Code::kOk), 80);
  EXPECT_LT(worst_latency(modest), 17 * kPack);
}

}  // namespace
}  // namespace warpside::testing
