// A job's seed must not outlive it in the GPU's local memory.
#include <gtest/gtest.h>

#include "host/cuda/cuda_device.h"
#include "host/cuda/runtime.h"
#include "host/task.h"
#include "kernels/common/attributes.h"
#include "params/embedded.h"
#include "warpside/engine.h"

namespace warpside {
namespace {

constexpr uint32_t kMarker = 0x5ec2e75e;
constexpr int kBlock = 256;

// Reads a frame that is larger than any round's, without writing it first.
__global__ void count_markers(uint32_t* found) {
  uint32_t frame[24 << 10];
  WARPSIDE_ROLLED
  for (uint32_t& word : frame) {
    uint32_t value = 0;
    asm volatile("ld.local.u32 %0, [%1];" : "=r"(value) : "l"(__cvta_generic_to_local(&word)) : "memory");
    if (value == kMarker) atomicAdd(found, 1);
  }
}

uint32_t markers_in_local_memory(const cuda::Stream& stream) {
  const auto found = cuda::device_array<uint32_t>(1);
  uint32_t count = 0;
  stream.zero(found.get(), 1);
  count_markers<<<cuda::attribute(cudaDevAttrMultiProcessorCount, 0) * 2, kBlock, 0, stream.get()>>>(
      found.get());
  cuda::check(cudaGetLastError(), "launch the search");
  stream.download(&count, found.get(), 1);
  stream.wait();
  return count;
}

TEST(GpuWiping, LocalMemoryKeepsNoSeed) {
  if (const std::string reason = why_unavailable(Backend::kCuda); !reason.empty()) GTEST_SKIP() << reason;
  const Task task(kCatalog, {.set = "csidh-512", .operation = Operation::kValidate, .curves = {Bytes(64)}});
  Job job{};
  Result result;
  ASSERT_TRUE(task.start(0, system_random, job, result));
  job.seed.fill(kMarker);
  const cuda::Stream stream;
  markers_in_local_memory(stream);  // So that the driver has no cause to move the memory later.

  const auto plan = cuda::device_array<Plan>(1);
  const auto jobs = cuda::device_array<Job>(1);
  const auto order = cuda::device_array<uint32_t>(1);
  stream.upload(plan.get(), &task.plan(), 1);
  stream.upload(jobs.get(), &job, 1);
  stream.zero(order.get(), 1);
  const auto packs = cuda::device_array<PackRange>(1);
  const PackRange pack{0, 1};
  stream.upload(packs.get(), &pack, 1);
  kIntegerKernels[0].advance({plan.get(), jobs.get(), order.get(), packs.get(), 1}, kWarpSize, stream.get());
  if (markers_in_local_memory(stream) == 0)
    GTEST_SKIP() << "the search cannot see what a bare round leaves here";

  CudaDevice device(std::make_shared<Gpu>(0, Tuner::Options{{{"", kIntegerKernels}}, {kWarpSize}}));
  run_to_end(device, task.plan(), {&job, 1});
  EXPECT_EQ(markers_in_local_memory(stream), 0U);
}

}  // namespace
}  // namespace warpside
