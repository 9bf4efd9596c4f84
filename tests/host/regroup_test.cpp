// The GPU's regrouping against a sort on the host.
#include "host/cuda/regroup.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "host/rounds.h"
#include "tests/support/backends.h"

namespace warpside::testing {
namespace {

using GpuRegrouping = BackendTest<On<Backend::kCuda>>;

TEST_F(GpuRegrouping, OrdersByStageRoundAndDebt) {
  const Plan& plan = *find_set(kCatalog, "csidh-512")->plan;
  std::mt19937 random(5);
  Regrouper regrouper(6000);
  // CUB sorts small and large inputs with different kernels.
  for (const uint32_t count : {1, 77, 6000}) {
    std::vector<Job> jobs(count);
    for (Job& job : jobs) {
      job.stage =
          std::array{Stage::kActing, Stage::kActing, Stage::kSearching, Stage::kValidating}[random() % 4];
      job.search_phase = random() % 4;
      job.round = random() % plan.round_count;
      for (int g = 0; g < plan.group_count; g++) job.debt[g] = random() % 8 == 0 ? 1 : 0;
    }
    const cuda::Stream stream;
    const auto device_plan = cuda::device_array<Plan>(1);
    const auto device_jobs = cuda::device_array<Job>(count);
    stream.upload(device_plan.get(), &plan, 1);
    stream.upload(device_jobs.get(), jobs.data(), count);
    regrouper.regroup(device_plan.get(), device_jobs.get(), count, stream);
    std::vector<uint32_t> order(count);
    stream.download(order.data(), regrouper.order(), count);
    stream.wait();

    std::vector<uint32_t> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    std::stable_sort(expected.begin(), expected.end(), [&](uint32_t a, uint32_t b) {
      return regrouping_key(plan, jobs[a]) < regrouping_key(plan, jobs[b]);
    });
    EXPECT_EQ(order, expected);

    std::vector<Job*> pointers;
    pointers.reserve(count);
    for (Job& job : jobs) pointers.push_back(&job);
    uint32_t covered = 0;
    for (const auto [first, size] : cut_packs(pointers, 32)) {
      ASSERT_EQ(first, std::exchange(covered, first + size));
      EXPECT_EQ(phase_of(jobs[order[first]]), phase_of(jobs[order[covered - 1]]));
    }
    EXPECT_EQ(covered, count);
  }
}

}  // namespace
}  // namespace warpside::testing
