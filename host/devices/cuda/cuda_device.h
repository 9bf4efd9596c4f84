#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <vector>

#include "host/devices/cuda/gpu.h"
#include "host/scheduler/device.h"

namespace warpside {

// One stream of one GPU. It touches the GPU only when it first has work.
class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::shared_ptr<Gpu> gpu);
  ~CudaDevice() override;

  // Tunes the field's kernel, and tests it as it is tuned. Throws if it gives a wrong answer.
  bool prepare(const Program& program) override;
  size_t advance(const Program& program, JobList jobs) override;
  void release(const Program& program, JobList jobs) override;
  void wipe() override;

  // For benchmarks and tests of actions: the jobs that the GPU runs at once in the plan's field, the time of
  // the kernels alone in the last call of advance(), and the pinned and global memory that holds jobs.
  size_t jobs_at_once(const Plan& plan);
  [[nodiscard]] std::chrono::duration<double> kernel_time() const;
  [[nodiscard]] std::vector<std::span<const std::byte>> memory_for_jobs() const;

 private:
  struct Resources;

  Resources& resources();
  void wipe_host();
  template <class W>
  KernelVariant variant_for(const Program& program);
  template <class W>
  Trial run_trial(const KernelVariant& variant, const typename W::Parameters& sample);
  template <class W>
  void test_once(const Program& program);
  template <class W>
  size_t advance_with(const KernelVariant& variant, const Program& program, JobList jobs);

  std::shared_ptr<Gpu> gpu_;
  std::unique_ptr<Resources> resources_;
};

}  // namespace warpside
