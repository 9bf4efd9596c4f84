// A CPU device whose slices are so short that its packs pause before every piece.
#include <gtest/gtest.h>

#include <algorithm>

#include "host/actions/action_task.h"
#include "host/chains/chain_task.h"
#include "host/chains/fields.h"
#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/cpu_device.h"
#include "host/devices/cpu/cpu_group.h"
#include "host/workload/direct_run.h"
#include "params/chain_fields.h"
#include "params/embedded.h"
#include "tests/support/direct.h"
#include "tests/support/vectors.h"

namespace warpside::testing {
namespace {

const CpuKernels& fastest() { return cpu_backend(Backend::kAuto).kernels; }

// The portable kernels have one lane, and so can stand in for the lone ones of any machine.
CpuDevice always_pausing(WipingAllocator<uint8_t> memory = {}) {
  return CpuDevice(fastest(), {.length = {}, .memory = memory}, &kPortableBackend.kernels);
}

// Jobs that validate a curve, and then take one real step of degree 3 and two dummies.
struct Derives {
  explicit Derives(size_t count) : jobs(count) {
    Result result;
    for (size_t i = 0; i < count; i++) EXPECT_TRUE(start_job(task, 0, seeded_random(i), jobs[i], result));
  }

  static std::vector<uint32_t> bounds() {
    std::vector<uint32_t> bounds(74);
    bounds[0] = bounds[40] = bounds[73] = 1;
    return bounds;
  }

  // Returns whether any job was running.
  bool advance(Device& device) {
    const std::vector<void*> next = next_round<Actions>(jobs);
    return !next.empty() && device.advance(task.kind().program, next) > 0;
  }

  [[nodiscard]] size_t right_results() const {
    return std::ranges::count_if(jobs, [&](const ActionJob& job) {
      Result result;
      task.finish(job, result);
      return result.curve == known.shared;
    });
  }

  Case known = cases("ctidh-511", "exchanges")[5];
  ActionTask task{kCatalog,
                  {.set = "ctidh-511",
                   .operation = Operation::kAct,
                   .secrets = {known.private_key},
                   .curves = {known.peer},
                   .bounds = bounds()}};
  std::vector<ActionJob> jobs;
};

TEST(CpuSlices, TwoBatchesTakeTurnsWithinTheirRounds) {
  CpuDevice device = always_pausing(locked_memory());
  Derives packed(9);  // The last one runs alone.
  Derives few(2);
  int turns = 0;
  for (bool runs = true; runs; turns++) {
    runs = packed.advance(device);
    runs = few.advance(device) || runs;
  }
  EXPECT_GT(turns, 500) << "they have a few rounds each";
  EXPECT_EQ(packed.right_results(), 9U);
  EXPECT_EQ(few.right_results(), 2U);
}

TEST(CpuSlices, APausedPackGoesOnWithoutItsReleasedJobs) {
  CpuDevice device = always_pausing();
  Derives actions(4);
  for (int i = 0; i < 20; i++) actions.advance(device);
  for (const int i : {0, 2}) {
    ActionJob* const job = &actions.jobs[i];
    device.release(actions.task.kind().program, std::array<void*, 1>{job});
    *job = {};
  }
  while (actions.advance(device)) {
  }
  EXPECT_EQ(actions.right_results(), 2U);
  EXPECT_EQ(actions.jobs[0].random_blocks + actions.jobs[2].random_blocks, 0U) << "nothing writes to them";
}

TEST(CpuSlices, WithNoMemoryToPauseInAPackRunsWholeRounds) {
  struct NoMemory final : std::pmr::memory_resource {
    void* do_allocate(size_t /*size*/, size_t /*alignment*/) override { throw std::runtime_error("none"); }
    void do_deallocate(void* /*block*/, size_t /*size*/, size_t /*alignment*/) override {}
    [[nodiscard]] bool do_is_equal(const memory_resource& /*other*/) const noexcept override { return true; }
  } none;
  CpuDevice device = always_pausing(WipingAllocator<uint8_t>(&none));
  Derives actions(2);
  int turns = 0;
  while (actions.advance(device)) turns++;
  EXPECT_LT(turns, 50);
  EXPECT_EQ(actions.right_results(), 2U);
}

TEST(CpuSlices, PausedDualsKeepTheirOwnTrails) {
  const FieldInfo field = list_fields(kChainFields)[0];
  const ChainTask task(kChainFields, {.set = field.name,
                                      .operation = Operation::kDual,
                                      .secrets = {{1}, {2}, {3}, {4}},
                                      .degree = "2^20*3^9",
                                      .points = {{field.odd_basis.begin(), field.odd_basis.end()}}});
  std::vector<ChainJob> jobs(4);
  for (size_t i = 0; i < jobs.size(); i++) jobs[i] = started_chain(task, i);
  std::vector<ChainJob> whole = jobs;
  CpuDevice never_pausing(fastest());
  run_to_end<Chains>(never_pausing, kChainFields[0], whole);

  CpuDevice device = always_pausing();
  int turns = 0;
  for (; std::ranges::any_of(jobs, [](const ChainJob& job) { return is_running(job); }); turns++) {
    device.advance(task.kind().program,
                   next_round<Chains>(std::span(jobs).subspan(turns % 2 == 0 ? 0 : 2, 2)));
  }
  EXPECT_GT(turns, 10);
  for (size_t i = 0; i < jobs.size(); i++)
    EXPECT_EQ(result_of(task, jobs[i]).points, result_of(task, whole[i]).points);
}

TEST(CpuSlices, TheSchedulerIsToldThatChainsRunAloneToo) {
  const CpuKernels* lone = cpu_backend(Backend::kAuto).lone_kernels;
  if (lone == nullptr) GTEST_SKIP() << "this CPU's packs have one lane";
  const Kind kind{"", program_of<Chains>(kChainFields[0])};
  EXPECT_GE(cpu_group({.threads = 1}).profile.most_alone_of(kind), 1U);
}

}  // namespace
}  // namespace warpside::testing
