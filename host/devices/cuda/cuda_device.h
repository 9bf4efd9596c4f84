#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string>
#include <utility>

#include "host/devices/cuda/launcher.h"
#include "host/devices/cuda/tuner.h"
#include "host/scheduler/device.h"
#include "params/catalog.h"

namespace warpside {

struct GpuOptions {
  int ordinal = 0;
  // By field.
  Catalog catalog;
  std::span<const CudaKernel> actions;
  std::span<const CudaKernel> chains{};
  TuningLimits limits{};
  size_t most_jobs = SIZE_MAX;  // in a trial
  std::chrono::nanoseconds slice = std::chrono::hours(1);
  std::function<void(const std::string&)> on_notice{};
};

// What the streams of a GPU share.
struct Gpu {
  explicit Gpu(GpuOptions options) : options(std::move(options)) {}

  // What has been found out about a kernel, by the first stream that needed it.
  struct Findings {
    std::mutex mutex;
    std::optional<KernelVariant> variant;
    std::mutex test_mutex;
    bool is_tested = false;
  };
  Findings& findings_for(const CudaKernel& kernel);

  const GpuOptions options;
  std::array<ShapedPlans, 2> plans;  // by Multiplier
  std::shared_mutex launches;        // A trial has the GPU to itself.
  std::atomic<bool> has_answered_wrongly = false;

 private:
  std::mutex mutex_;
  std::map<const CudaKernel*, Findings> findings_;
};

// One stream of one GPU. It touches the GPU only when it first has work.
class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::shared_ptr<Gpu> gpu);
  ~CudaDevice() override;

  // These tune the field's kernel, and test it as it is tuned. They throw if it gives a wrong answer.
  bool prepare(const Plan& plan) override;
  bool prepare(const ChainFieldData& tower) override;

  size_t advance(const Plan& plan, std::span<ActionJob* const> jobs) override;
  size_t run_chains(const ChainFieldData& tower, std::span<ChainJob* const> jobs) override;
  void release(std::span<ActionJob* const> jobs) override;
  void release(std::span<ChainJob* const> jobs) override;
  void wipe() override;

  // For benchmarks: the jobs that the GPU runs at once in the plan's field, and the time of the kernels alone
  // in the last call of advance().
  size_t jobs_at_once(const Plan& plan);
  [[nodiscard]] std::chrono::duration<double> kernel_time() const;
  // For tests: the pinned and global memory that holds actions.
  [[nodiscard]] std::vector<std::span<const std::byte>> memory_for_jobs() const;

 private:
  struct Resources;

  Resources& resources();
  KernelVariant variant_for(const Plan& plan);
  KernelVariant variant_for(const ChainFieldData& tower);
  template <class Measure>
  KernelVariant tuned(const CudaKernel& kernel, std::string_view field, Measure measure);
  template <class Test>
  void test_once(const CudaKernel& kernel, const KernelVariant& variant, Test test);
  template <class Shape>
  size_t advance_with(const KernelVariant& variant, int field, Shape shape, std::span<ActionJob* const> jobs);
  size_t run_chains_with(const KernelVariant& variant, const ChainFieldData& tower,
                         std::span<ChainJob* const> jobs);

  std::shared_ptr<Gpu> gpu_;
  std::unique_ptr<Resources> resources_;
};

}  // namespace warpside
