#include "host/cuda/cuda_device.h"

#include <algorithm>
#include <bit>
#include <exception>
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

void CudaDevice::run_while(const Plan& plan, std::span<Job> jobs, const std::function<bool()>& is_wanted) {
  if (jobs.empty()) return;
  const auto count = static_cast<uint32_t>(jobs.size());
  cuda::check(cudaSetDevice(ordinal_), "select the device");
  if (buffers_ == nullptr || buffers_->capacity < count) {
    buffers_.reset();
    buffers_.reset(new Buffers{std::bit_ceil(count)});
  }
  const auto reservation =
      LocalMemory::of(ordinal_).reserve(kernels_[plan.field].local_bytes(), buffers_->stream);
  Job* const staged = buffers_->staged.get();
  std::copy(jobs.begin(), jobs.end(), staged);

  // The device is wiped even after a failure, if it still works. The first error is the one to report.
  std::exception_ptr failure;
  const auto attempt = [&](auto step) {
    try {
      step();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  };
  attempt([&] { run_rounds(plan, count, is_wanted); });
  attempt([&] { buffers_->stream.zero(buffers_->jobs.get(), count); });
  attempt([&] { LocalMemory::of(ordinal_).wipe(buffers_->stream); });
  attempt([&] { buffers_->stream.wait(); });
  std::copy_n(staged, count, jobs.begin());
  wipe(staged, jobs.size_bytes());
  if (failure) std::rethrow_exception(failure);
}

void CudaDevice::run_rounds(const Plan& plan, uint32_t count, const std::function<bool()>& is_wanted) {
  const CudaKernel& kernel = kernels_[plan.field];
  auto& [capacity, stream, staged, jobs, device_plan, regrouper] = *buffers_;
  stream.upload(device_plan.get(), &plans_->get(plan, kernel.costs), 1);
  stream.upload(jobs.get(), staged.get(), count);
  while (const uint32_t running = regrouper.regroup(device_plan.get(), jobs.get(), count, stream)) {
    // Jobs that will sit it out fill the last warp, so that all its lanes run the same code.
    const uint32_t threads = std::min(count, (running + kWarpSize - 1) / kWarpSize * kWarpSize);
    kernel.advance({device_plan.get(), jobs.get(), regrouper.order(), threads}, block_, stream.get());
    if (!is_wanted()) break;
  }
  stream.download(staged.get(), jobs.get(), count);
}

}  // namespace warpside
