// What a GPU does around its kernels: pauses, mixed multipliers, jobs that leave early, and its first test.
#include <algorithm>
#include <array>

#include "host/devices/find_devices.h"
#include "host/workload/direct_run.h"
#include "tests/support/backends.h"
#include "tests/support/cuda_rig.h"
#include "tests/support/direct.h"

namespace warpside::testing {
namespace {

using GpuDevice = BackendTest<On<Backend::kCuda>>;

const std::vector<int> kExponents{1, -1, -1, 1, 1, 1, -1, 1, -1, -1, 1, -1, 1, -1};

// Each job starts on the curve that the one before ends on.
struct Walks {
  explicit Walks(size_t count) {
    Int a = 0;
    for (size_t i = 0; i < count; i++) {
      request.curves.push_back(f.encode(a));
      expected.push_back(f.encode_secret(a = f.act(a, kExponents)));
    }
  }

  Reference f{*find_set(toy::kCatalog, "csidh-63")->field};
  Request request{.set = "csidh-63",
                  .operation = Operation::kAct,
                  .secrets = {{kExponents.begin(), kExponents.end()}},
                  .bounds = {1}};
  std::vector<SecretBytes> expected;
};

// Some jobs join in the middle of the others' round, and some leave in the middle of their own.
TEST_F(GpuDevice, MixedWarpsThatPauseAtEveryPieceEndRightWhoeverComesAndGoes) {
  CudaDevice device(std::make_shared<Gpu>(gpu_options(Kernels::kToyWithPauses, GpuMultiplier::kMixed)));
  const Walks walks(120);
  const ActionTask task(toy::kCatalog, walks.request);
  std::vector<ActionJob> jobs(walks.expected.size());
  const RandomSource random = seeded_random(4);
  std::vector<void*> running;
  size_t started = 0;
  int launches = 0;
  for (; started < jobs.size() || !running.empty(); launches++) {
    for (Result unused; started < std::min<size_t>(70 + launches / 50 * 25, jobs.size()); started++) {
      ASSERT_TRUE(start_job(task, started, random, jobs[started], unused));
      running.push_back(&jobs[started]);
    }
    if (launches % 9 == 8 && launches < 200) {
      const auto leaves = running.begin() + launches % std::ssize(running);
      device.release(task.kind().program, std::array{*leaves});
      running.erase(leaves);
    }
    device.advance(task.kind().program, running);
    std::erase_if(running, [](void* job) { return !is_running(*static_cast<ActionJob*>(job)); });
  }
  EXPECT_GT(launches, 200);
  EXPECT_EQ(std::ranges::count(jobs, Stage::kDone, &ActionJob::stage), 120 - 22);
  for (size_t i = 0; i < jobs.size(); i++) {
    Result result;
    task.finish(jobs[i], result);
    EXPECT_EQ(result.curve, is_running(jobs[i]) ? SecretBytes() : walks.expected[i]) << i;
  }
}

TEST_F(GpuDevice, MoreJobsThanFitAtOnceEndRight) {
  CudaDevice device(std::make_shared<Gpu>(gpu_options(Kernels::kToy, GpuMultiplier::kMixed)));
  const Walks few(7);
  const size_t count = 2 * device.jobs_at_once(*find_set(toy::kCatalog, "csidh-63")->plan);
  std::vector<ActionJob> jobs(count);
  const ActionTask task(toy::kCatalog, few.request);
  const RandomSource random = seeded_random(4);
  Result result;
  for (size_t i = 0; i < count; i++) ASSERT_TRUE(start_job(task, i, random, jobs[i], result));
  run_to_end<Actions>(device, task.plan(), jobs);
  for (size_t i = 0; i < count; i++) {
    task.finish(jobs[i], result);
    ASSERT_EQ(result.curve, few.expected[i % few.expected.size()]) << i;
  }
}

// The modulus is data, so a wrong one makes a GPU that miscomputes.
TEST_F(GpuDevice, OneThatComputesWronglyGetsNoJob) {
  std::vector<CudaKernel> kernels(kCudaActions.begin(), kCudaActions.end());
  kernels[0].lay_out = [](const void* plan) {
    Plan wrong = *static_cast<const Plan*>(plan);
    wrong.modulus.words[5] ^= 1;
    return kCudaActions[0].lay_out(&wrong);
  };
  Engine engine({.backend = Backend::kCuda}, [&](const EngineOptions& /*options*/) {
    GpuOptions options = gpu_options(Kernels::kProduction, GpuMultiplier::kInteger);
    std::get<GpuWorkload<Actions>>(options.workloads).kernels = kernels;
    std::vector<DeviceGroup> groups(1);
    groups[0].profile = {
        .lanes = 32, .width = 32, .largest_batch = 32, .merges = true, .seconds_per_cost = 1e-6};
    options.most_jobs = 1;
    const auto gpu = std::make_shared<Gpu>(options);
    for (int stream = 0; stream < 2; stream++) groups[0].devices.push_back(std::make_unique<CudaDevice>(gpu));
    return groups;
  });
  const Status status =
      engine.run({.set = "ctidh-512", .operation = Operation::kGenerate, .count = 1}).status;
  EXPECT_EQ(status.code, Code::kUnavailable);
  EXPECT_EQ(status.message,
            "every GPU has failed: a known-answer test on its other stream gave a wrong answer");
}

}  // namespace
}  // namespace warpside::testing
