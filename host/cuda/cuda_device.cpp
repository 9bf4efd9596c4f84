#include "host/cuda/cuda_device.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/cuda/local_memory.h"
#include "host/cuda/regroup.h"
#include "host/cuda/runtime.h"
#include "warpside/bytes.h"

namespace warpside {

struct CudaDevice::Buffers {
  uint32_t capacity;
  cuda::Stream stream{};
  cuda::PinnedArray<Job> staged = cuda::pinned_array<Job>(capacity);
  cuda::DeviceArray<Job> jobs = cuda::device_array<Job>(capacity);
  cuda::DeviceArray<Plan> plan = cuda::device_array<Plan>(1);
  Regrouper regrouper{capacity};
};

CudaDevice::CudaDevice(std::span<const CudaKernel> kernels, int ordinal, int block,
                       std::shared_ptr<ShapedPlans> plans)
    : kernels_(kernels), ordinal_(ordinal), block_(block), plans_(std::move(plans)) {}

CudaDevice::~CudaDevice() = default;

void CudaDevice::run(const Plan& plan, std::span<Job> jobs) {
  if (jobs.empty()) return;
  const auto count = static_cast<uint32_t>(jobs.size());
  cuda::check(cudaSetDevice(ordinal_), "select the device");
  if (buffers_ == nullptr || buffers_->capacity < count) {
    buffers_.reset();
    buffers_.reset(new Buffers{std::bit_ceil(count)});
  }
  Job* const staged = buffers_->staged.get();
  std::copy(jobs.begin(), jobs.end(), staged);
  try {
    run_rounds(plan, count);
  } catch (...) {
    // The first error is the one to report. If the context still works, its copy is wiped too.
    if (cudaMemsetAsync(buffers_->jobs.get(), 0, jobs.size_bytes(), buffers_->stream.get()) != cudaSuccess ||
        cudaStreamSynchronize(buffers_->stream.get()) != cudaSuccess) {
      cudaGetLastError();
    }
    wipe(staged, jobs.size_bytes());
    throw;
  }
  std::copy_n(staged, count, jobs.begin());
  wipe(staged, jobs.size_bytes());
}

void CudaDevice::run_rounds(const Plan& plan, uint32_t count) {
  const CudaKernel& kernel = kernels_[plan.field];
  auto& [capacity, stream, staged, jobs, device_plan, regrouper] = *buffers_;
  // A larger frame makes the driver move local memory. That must not happen between a round and its wipe.
  const size_t local_bytes = kernel.local_bytes();
  if (local_bytes > largest_frame_) wipe_local_memory(ordinal_, local_bytes, stream.get());
  largest_frame_ = std::max(largest_frame_, local_bytes);
  stream.upload(device_plan.get(), &plans_->get(plan, kernel.costs), 1);
  stream.upload(jobs.get(), staged.get(), count);
  while (const uint32_t running = regrouper.regroup(device_plan.get(), jobs.get(), count, stream)) {
    // Jobs that will sit it out fill the last warp, so that all its lanes run the same code.
    const uint32_t threads = std::min(count, (running + kWarpSize - 1) / kWarpSize * kWarpSize);
    kernel.advance({device_plan.get(), jobs.get(), regrouper.order(), threads}, block_, stream.get());
  }
  stream.download(staged.get(), jobs.get(), count);
  stream.zero(jobs.get(), count);
  wipe_local_memory(ordinal_, local_bytes, stream.get());
  stream.wait();
}

}  // namespace warpside
