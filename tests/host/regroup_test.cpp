// The GPU's regrouping against a sort on the host.
#include "host/devices/cuda/regroup.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "host/actions/workload.h"
#include "host/workload/packs.h"
#include "tests/support/backends.h"

namespace warpside::testing {
namespace {

using GpuRegrouping = BackendTest<On<Backend::kCuda>>;

TEST_F(GpuRegrouping, OrdersByStageRoundAndDebt) {
  const Plan& plan = *find_set(kCatalog, "csidh-512")->plan;
  std::mt19937 random(5);
  Regrouper regrouper;
  // CUB sorts small and large inputs with different kernels.
  for (const uint32_t count : {1, 77, 6000}) {
    std::vector<ActionJob> jobs(count);
    for (ActionJob& job : jobs) {
      job.stage =
          std::array{Stage::kActing, Stage::kActing, Stage::kSearching, Stage::kValidating}[random() % 4];
      job.search_phase = random() % 4;
      job.round = random() % plan.round_count;
      for (int g = 0; g < plan.group_count; g++) job.debt[g] = random() % 8 == 0 ? 1 : 0;
    }
    std::vector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
    std::vector<uint32_t> expected = order;
    std::ranges::stable_sort(expected, {}, [&](uint32_t slot) { return regrouping_key(plan, jobs[slot]); });

    const cuda::Stream stream;
    const auto device_plan = cuda::device_array<Plan>(1);
    stream.upload(device_plan.get(), &plan, 1);
    Slots slots(sizeof(ActionJob));
    slots.grow_to(count, stream);
    stream.upload(reinterpret_cast<ActionJob*>(slots.data()), jobs.data(), count);
    cuda::DeviceBuffer buffer;
    uint32_t* const numbers = buffer.upload(order, stream);
    regrouper.regroup(device_plan.get(), slots, numbers, count, stream);
    stream.download(order.data(), numbers, count);
    stream.wait();
    EXPECT_EQ(order, expected);

    std::vector<ActionJob*> pointers(count);
    std::iota(pointers.begin(), pointers.end(), jobs.data());
    uint32_t covered = 0;
    for (const auto [first, size] : cut_packs<Actions>(pointers, 32)) {
      ASSERT_EQ(first, std::exchange(covered, first + size));
      EXPECT_EQ(phase_of(jobs[order[first]]), phase_of(jobs[order[covered - 1]]));
    }
    EXPECT_EQ(covered, count);
  }
}

}  // namespace
}  // namespace warpside::testing
