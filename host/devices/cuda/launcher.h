// Runs launches on one stream, and keeps their jobs on the GPU until they end.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "host/devices/cuda/kernel.h"
#include "host/devices/cuda/regroup.h"
#include "host/devices/cuda/resident_jobs.h"
#include "host/devices/cuda/runtime.h"
#include "host/devices/cuda/slots.h"
#include "host/devices/cuda/tuner.h"
#include "host/devices/cuda/uploaded_array.h"

namespace warpside {

// That GPU must be the current device in the constructor and in every call.
template <class W>
class Launcher {
 public:
  using Job = typename W::Job;

  struct KernelCall {
    const CudaKernel* kernel;
    KernelVariant variant;
    ByMultiplier<const typename W::Parameters*> parameters{};  // for the multipliers that the variant uses
  };

  // A warp pauses once it has run for `slice`.
  Launcher(int ordinal, const cuda::Stream& stream, std::chrono::nanoseconds slice);

  // Returns the number of warps.
  size_t advance(const KernelCall& call, std::vector<Job*> jobs);
  // Of the kernels alone, in the last launch.
  [[nodiscard]] std::chrono::duration<double> kernel_time() const;

  void release(std::span<Job* const> jobs);
  // Between them, these wipe every copy of the jobs that have ended or were released, but for the GPU's local
  // memory. The first cannot fail. The second also frees the slots of each kernel that has no job left.
  void wipe_host();
  void wipe_device();
  // All that those two cover.
  [[nodiscard]] std::vector<std::span<const std::byte>> memory_for_jobs() const;

 private:
  // The jobs of one kernel with trails of one size.
  struct Pool {
    ResidentJobs<W> jobs;
    Slots slots;
  };

  size_t advance_pool(const KernelCall& call, size_t trail_size, std::span<Job* const> jobs);
  Pool& pool_for(const CudaKernel& kernel, size_t trail_size);
  void upload_parameters(const KernelCall& call, Launch& arguments);
  void prepare_slots(Pool& pool, const LaunchOrder& order, Job* transfer);
  void launch(const KernelCall& call, Launch arguments, WarpMix mix);
  [[nodiscard]] size_t warps_at_once(const KernelVariant& variant) const;
  const uint32_t* uploaded_modulus(const KernelCall& call, Multiplier used);

  int ordinal_;
  int sms_;
  const cuda::Stream& stream_;
  std::chrono::nanoseconds slice_;
  cuda::Event start_ = cuda::make_event(cudaEventDefault);
  cuda::Event stop_ = cuda::make_event(cudaEventDefault);
  std::map<std::pair<const CudaKernel*, size_t>, Pool> pools_;
  std::map<int, cuda::DeviceArray<uint32_t>> moduli_;  // by field
  ByMultiplier<UploadedArray> plans_;
  UploadedArray tables_;
  Regrouper regrouper_;

  // Whole jobs on their way in or out, and how many have been there since the last wipe.
  cuda::PinnedBuffer staged_;
  cuda::DeviceBuffer transfer_;
  size_t unwiped_on_host_ = 0;
  size_t unwiped_on_device_ = 0;
  cuda::PinnedBuffer reports_;
  cuda::DeviceBuffer device_reports_;
  cuda::DeviceBuffer freed_;
  cuda::DeviceBuffer arrivals_;
  cuda::DeviceBuffer order_;
  cuda::DeviceBuffer packs_;
  cuda::DeviceBuffer ended_count_;
};

}  // namespace warpside
