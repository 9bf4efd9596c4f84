// Secrets must not outlive their jobs in a GPU's local, shared or global memory. Each launch here fills the
// GPU.
#include <gtest/gtest.h>

#include <algorithm>

#include "host/actions/action_task.h"
#include "host/devices/cuda/runtime.h"
#include "host/workload/direct_run.h"
#include "kernels/common/attributes.h"
#include "params/embedded.h"
#include "tests/support/cuda_rig.h"

namespace warpside::testing {
namespace {

constexpr uint32_t kMarker = 0x5ec2e75e;
constexpr int kBlock = 256;

// Reads a frame that is larger than any round's, without writing it first.
__global__ void count_markers_in_frame(uint32_t* found) {
  uint32_t frame[24 << 10];
  WARPSIDE_ROLLED
  for (uint32_t& word : frame) {
    uint32_t value = 0;
    asm volatile("ld.local.u32 %0, [%1];" : "=r"(value) : "l"(__cvta_generic_to_local(&word)) : "memory");
    if (value == kMarker) atomicAdd(found, 1);
  }
}

// Counts the words that an earlier kernel left unlike `before`, and leaves them all as `after`.
__global__ void replace_shared_words(uint32_t* found, int count, uint32_t before, uint32_t after) {
  extern __shared__ uint32_t words[];
  volatile uint32_t* const shared = words;
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    if (shared[i] != before) atomicAdd(found, 1);
    shared[i] = after;
  }
}

class GpuWiping : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = why_unavailable(Backend::kCuda); !reason.empty()) GTEST_SKIP() << reason;
    stream_.emplace();
    sms_ = cuda::attribute(cudaDevAttrMultiProcessorCount, 0);
    GpuOptions options = gpu_options(Kernels::kProduction, GpuMultiplier::kInteger);
    options.limits.block = kBlock;
    options.slice = {};  // Each launch does one piece, and saves its state.
    device_.emplace(std::make_shared<Gpu>(options));
    jobs_.resize(device_->jobs_at_once(task_.plan()));
    for (ActionJob& job : jobs_) {
      Result result;
      ASSERT_TRUE(start_job(task_, 0, system_random, job, result));
      job.seed.fill(kMarker);
    }
  }

  static std::vector<void*> list_of(std::span<ActionJob> jobs) {
    std::vector<void*> all;
    for (ActionJob& job : jobs) all.push_back(&job);
    return all;
  }

  void advance() { device_->advance(task_.kind().program, list_of(jobs_)); }

  void release_and_wipe() {
    device_->release(task_.kind().program, list_of(jobs_));
    device_->wipe();
  }

  template <class Launch>
  uint32_t count_with(Launch launch) {
    const auto found = cuda::device_array<uint32_t>(1);
    uint32_t count = 0;
    stream_->zero(found.get(), 1);
    launch(found.get());
    cuda::check(cudaGetLastError(), "launch the search");
    stream_->download(&count, found.get(), 1);
    stream_->wait();
    return count;
  }

  uint32_t markers_in_local_memory() {
    return count_with(
        [&](uint32_t* found) { count_markers_in_frame<<<2 * sms_, kBlock, 0, stream_->get()>>>(found); });
  }

  // A block takes all of an SM's shared memory.
  uint32_t replace_shared_memory(uint32_t before, uint32_t after) {
    const int bytes = cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    cuda::check(
        cudaFuncSetAttribute(replace_shared_words, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "reserve shared memory");
    return count_with([&](uint32_t* found) {
      replace_shared_words<<<sms_, kBlock, bytes, stream_->get()>>>(found, bytes / 4, before, after);
    });
  }

  // In the device's global and pinned memory.
  std::ptrdiff_t words_that(bool (*is_counted)(uint32_t)) {
    std::ptrdiff_t count = 0;
    for (const std::span<const std::byte> memory : device_->memory_for_jobs()) {
      std::vector<uint32_t> words(memory.size() / 4);
      if (words.empty()) continue;
      cuda::check(cudaMemcpy(words.data(), memory.data(), memory.size(), cudaMemcpyDefault),
                  "read the memory");
      count += std::count_if(words.begin(), words.end(), is_counted);
    }
    return count;
  }

  const ActionTask task_{kCatalog,
                         {.set = "csidh-512", .operation = Operation::kValidate, .curves = {Bytes(64)}}};
  int sms_ = 0;
  std::optional<cuda::Stream> stream_;
  std::vector<ActionJob> jobs_;
  std::optional<CudaDevice> device_;
};

TEST_F(GpuWiping, LocalMemoryKeepsNoSeed) {
  markers_in_local_memory();  // So that the driver has no cause to move the memory later.
  advance();
  if (markers_in_local_memory() < jobs_.size())
    GTEST_SKIP() << "the search cannot see what a launch leaves here";
  advance();
  release_and_wipe();
  EXPECT_EQ(markers_in_local_memory(), 0U);
}

TEST_F(GpuWiping, SharedMemoryKeepsOnlyTheModulus) {
  replace_shared_memory(0, kMarker);
  if (replace_shared_memory(kMarker, 0) > 0)
    GTEST_SKIP() << "the search cannot see what a launch leaves here";
  advance();
  replace_shared_memory(0, 0);
  advance();  // This resumes its packs, so no sort uses the memory.
  EXPECT_LE(replace_shared_memory(0, 0), sms_ * kCudaActions[0].layout.shared_bytes(0) / 4);
}

// The first job stays, so that the slots do too.
TEST_F(GpuWiping, GlobalMemoryKeepsNothingOfJobsThatWereReleased) {
  jobs_[0].seed = {};
  advance();
  // In its slot, and in both buffers through which it came.
  EXPECT_EQ(words_that([](uint32_t word) { return word == kMarker; }), (std::ssize(jobs_) - 1) * 3 * 8);
  device_->release(task_.kind().program, list_of(std::span(jobs_).subspan(1)));
  device_->wipe();
  EXPECT_EQ(words_that([](uint32_t word) { return word == kMarker; }), 0);
  EXPECT_LE(4 * words_that([](uint32_t word) { return word != 0; }), kCudaActions[0].trail_offset);
}

TEST_F(GpuWiping, GlobalMemoryKeepsNothingOfJobsThatHaveEnded) {
  jobs_.resize(40);
  for (ActionJob& job : jobs_) job.a[0] = 1;  // An ordinary curve.
  jobs_[0].seed = {};
  advance();
  run_to_end<Actions>(*device_, task_.plan(), std::span(jobs_).subspan(1));
  EXPECT_EQ(jobs_.back().stage, Stage::kOrdinary);
  EXPECT_EQ(words_that([](uint32_t word) { return word == kMarker; }), 0);
  EXPECT_LE(4 * words_that([](uint32_t word) { return word != 0; }), kCudaActions[0].trail_offset);

  release_and_wipe();
  EXPECT_EQ(device_->memory_for_jobs().size(), 2U) << "an idle GPU keeps its two buffers, and no slots";
}

}  // namespace
}  // namespace warpside::testing
