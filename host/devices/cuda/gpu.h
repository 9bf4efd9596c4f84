// What the streams of one GPU share.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string>
#include <utility>

#include "host/devices/cuda/tuner.h"
#include "host/devices/workloads.h"

namespace warpside {

template <class W>
struct GpuWorkload {
  W served;
  std::span<const CudaKernel> kernels;  // by field
};

struct GpuOptions {
  int ordinal = 0;
  Workloads::Each<GpuWorkload> workloads;
  TuningLimits limits{};
  size_t most_jobs = SIZE_MAX;  // in a trial
  std::chrono::nanoseconds slice = std::chrono::hours(1);
  std::function<void(const std::string&)> on_notice{};
};

class Gpu {
 public:
  // What has been found out about a field's kernel, by the first stream that needed it.
  template <class W>
  struct Findings {
    std::mutex mutex;
    std::optional<typename W::Parameters> sample;
    std::optional<KernelVariant> variant;
    std::mutex test_mutex;
    bool is_tested = false;
  };

  explicit Gpu(GpuOptions options) : options(std::move(options)) {}

  template <class W>
  [[nodiscard]] const GpuWorkload<W>& workload() const {
    return std::get<GpuWorkload<W>>(options.workloads);
  }
  template <class W>
  Findings<W>& findings(int field) {
    const std::lock_guard lock(mutex_);
    return std::get<State<W>>(states_).findings[field];
  }
  template <class W>
  typename W::Shaped& shaped(Multiplier multiplier) {
    return std::get<State<W>>(states_).shaped[multiplier];
  }

  const GpuOptions options;
  std::shared_mutex launches;  // A trial has the GPU to itself.
  std::atomic<bool> has_answered_wrongly = false;

 private:
  template <class W>
  struct State {
    std::map<int, Findings<W>> findings;
    ByMultiplier<typename W::Shaped> shaped;
  };

  std::mutex mutex_;
  Workloads::Each<State> states_;
};

}  // namespace warpside
