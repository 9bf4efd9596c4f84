// A CPU device whose slices are so short that its packs pause before every piece.
#include <gtest/gtest.h>

#include <algorithm>

#include "host/chains/chain_task.h"
#include "host/chains/fields.h"
#include "host/devices/cpu/cpu_device.h"
#include "host/devices/find_devices.h"
#include "host/rounds.h"
#include "host/actions/action_task.h"
#include "params/embedded.h"
#include "params/chain_fields.h"
#include "tests/support/direct.h"
#include "tests/support/vectors.h"

namespace warpside::testing {
namespace {

const CpuKernels& fastest() { return cpu_kernels(Backend::kAuto); }

// The portable kernels have one lane, and so can stand in for the lone ones of any machine.
CpuDevice always_pausing(WipingAllocator<uint8_t> memory = {}) {
  return {{fastest().plain, fastest().chains},
          {kPortableKernels.plain, kPortableChains},
          std::make_shared<ShapedPlans>(),
          {.length = {}, .memory = memory}};
}

// Jobs that validate a curve, and then take one real step of degree 3 and two dummies.
struct Actions {
  explicit Actions(size_t count) : jobs(count) {
    Result result;
    for (size_t i = 0; i < count; i++) EXPECT_TRUE(task.start(0, seeded_random(i), jobs[i], result));
  }

  static std::vector<uint32_t> bounds() {
    std::vector<uint32_t> bounds(74);
    bounds[0] = bounds[40] = bounds[73] = 1;
    return bounds;
  }

  // Returns whether any job was running.
  bool advance(Device& device) {
    std::vector<ActionJob*> next = pointers_to(std::span(jobs));
    keep_earliest(next);
    return !next.empty() && device.advance(task.plan(), next) > 0;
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
  Actions packed(9);  // The last one runs alone.
  Actions few(2);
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
  Actions actions(4);
  while (actions.jobs[0].stage == Stage::kValidating) actions.advance(device);
  for (int i = 0; i < 20; i++) actions.advance(device);
  for (const int i : {0, 2}) {
    ActionJob* const job = &actions.jobs[i];
    device.release(std::span(&job, 1));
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
  Actions actions(2);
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
  for (size_t i = 0; i < jobs.size(); i++) ASSERT_TRUE(task.start(i, jobs[i]).ok());
  std::vector<ChainJob> whole = jobs;
  CpuDevice never_pausing(fastest().plain, fastest().chains);
  run_to_end(never_pausing, kChainFields[0], whole);

  CpuDevice device = always_pausing();
  int turns = 0;
  for (; std::ranges::any_of(jobs, [](const ChainJob& job) { return is_running(job); }); turns++) {
    std::vector<ChainJob*> half = pointers_to(std::span(jobs).subspan(turns % 2 == 0 ? 0 : 2, 2));
    std::erase_if(half, [](const ChainJob* job) { return !is_running(*job); });
    device.run_chains(kChainFields[0], half);
  }
  EXPECT_GT(turns, 10);
  for (size_t i = 0; i < jobs.size(); i++)
    EXPECT_EQ(task.finish(jobs[i]).points, task.finish(whole[i]).points);
}

}  // namespace
}  // namespace warpside::testing
