// A job's secrets must not outlive it on the stack of the thread that ran it.
#include <algorithm>
#include <functional>

#include "host/devices/cpu/cpu_device.h"
#include "host/devices/cpu/cpu_group.h"
#include "host/scheduler/worker.h"
#include "tests/support/backends.h"
#include "tests/support/direct.h"
#include "tests/support/own_stack.h"
#include "tests/support/vectors.h"
#include "warpside/convert.h"

namespace warpside::testing {
namespace {

// Runs `body` on a stack of its own, and counts the nonzero bytes that it leaves there.
std::ptrdiff_t residue_of(std::function<void()> body) {
  std::vector<uint8_t> stack(4 << 20);
  run_on_stack(stack, std::move(body));
  return std::count_if(stack.begin(), stack.end(), [](uint8_t byte) { return byte != 0; });
}

TEST(Wiping, TheDeepestKernelLeavesNothingOnTheStack) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "sanitizers lay out the stack differently";
#endif
  const auto kernels = cpu_backend(Backend::kAuto).kernels.of<Actions>();
  const ActionTask task(kCatalog, derive_request("ctidh-2048", {cases("ctidh-2048", "exchanges")[0]}));
  std::vector<ActionJob> jobs(8);
  Result result;
  for (ActionJob& job : jobs) ASSERT_TRUE(start_job(task, 0, system_random, job, result));
  std::vector<ActionJob*> pack;
  pack.reserve(jobs.size());
  for (ActionJob& job : jobs) pack.push_back(&job);

  // The thread's own start and end leave a little, which is less than one element in eight lanes.
  constexpr int kThreadResidue = 2048;
  EXPECT_GT(residue_of([&] { kernels[task.plan().width].advance(task.plan(), pack.data(), nullptr, {}); }),
            4 * kThreadResidue);

  const WorkerOptions options{system_random};
  Queue queue({1}, {{cpu_profile(cpu_backend(Backend::kAuto), {}), 1}});
  queue.push(
      std::make_shared<Call>(Actions(kCatalog).task_for(task.request()), [&](const Response& response) {
        EXPECT_TRUE(response.results.at(0).status.ok());
        queue.close({Code::kUnavailable, "the test is over"});
      }));
  CpuDevice device(cpu_backend(Backend::kAuto).kernels);
  EXPECT_LT(residue_of([&] { Worker(queue, 0, device, "cpu", options).work(); }), kThreadResidue);
}

// The wipe reaches as far as the kernel says. One step of the largest prime takes the deepest path.
template <class T>
using WipingTest = BackendTest<T>;
using CpuBackends =
    ::testing::Types<On<Backend::kPortable>, On<Backend::kAvx2>, On<Backend::kAvx512>, OnIfmaAlone>;
TYPED_TEST_SUITE(WipingTest, CpuBackends, BackendNames);

TYPED_TEST(WipingTest, EveryKernelStaysWellWithinTheStackThatIsWiped) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "sanitizers lay out the stack differently";
#endif
  const CpuBackend& backend = cpu_backend(TypeParam::kBackend);
  const auto kernels = (TypeParam::kIsLone ? *backend.lone_kernels : backend.kernels).template of<Actions>();
  for (const char* set : {"ctidh-512", "ctidh-1024", "ctidh-2048", "secsidh-4096"}) {
    const Plan& raw = *find_set(kCatalog, set)->field->plan;
    SecretBytes vector(raw.prime_count);
    vector.back() = 1;
    const ActionTask task(kCatalog, {.set = set,
                                     .operation = Operation::kActPublicVartime,
                                     .secrets = {vector},
                                     .curves = {as_public(cases(set, "exchanges")[0].public_key)}});
    const CpuKernel<Actions>& kernel = kernels[raw.width];
    Plan plan = raw;
    const uint16_t giants = plan.primes[plan.prime_count - 1].degree / 8;
    plan.groups[plan.prime_count - 1].shapes.fill(
        {.babies = 2, .chunk = 2, .giants = giants, .by_tree = false});
    std::vector<ActionJob> jobs(kernel.lanes);
    std::vector<ActionJob*> pack;
    for (Result result; ActionJob & job : jobs) {
      ASSERT_TRUE(start_job(task, 0, system_random, job, result));
      pack.push_back(&job);
    }
    constexpr uint8_t kUntouched = 0xa5;
    std::vector<uint8_t> stack(4 << 20, kUntouched);
    run_on_stack(stack, [&] {
      while (is_running(jobs[0])) kernel.advance(plan, pack.data(), nullptr, {});
    });
    const auto used =
        stack.end() - std::ranges::find_if(stack, [](uint8_t byte) { return byte != kUntouched; });
    EXPECT_GT(used, kernel.stack_bytes / 10) << set;
    EXPECT_LT(used, kernel.stack_bytes * 85 / 100) << set;
  }
}

TEST(Wiping, AKeyFromAStreamLeavesNoSeedOnTheCallersStack) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "sanitizers lay out the stack differently";
#endif
  const std::vector<uint8_t> seed(32, 0x5a);
  std::vector<uint8_t> stack(4 << 20);
  run_on_stack(stack, [&] {
    private_key_from_stream("simba-512-positive", [&](std::span<uint8_t> bytes) {
      std::ranges::copy(seed, bytes.begin());
      return true;
    });
  });
  EXPECT_EQ(std::search(stack.begin(), stack.end(), seed.begin(), seed.begin() + 8), stack.end());
}

}  // namespace
}  // namespace warpside::testing
