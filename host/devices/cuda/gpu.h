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
  std::span<const CudaKernel> kernels;  // by kernel_of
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
  // What the first stream that needed them has found out about a kernel, and about a field.
  template <class W>
  struct Tuning {
    std::mutex mutex;
    std::optional<typename W::Parameters> sample;
    std::optional<KernelVariant> variant;
  };
  struct Testing {
    std::mutex mutex;
    bool has_passed = false;
  };

  explicit Gpu(GpuOptions options) : options(std::move(options)) {}

  template <class W>
  [[nodiscard]] const GpuWorkload<W>& workload() const {
    return std::get<GpuWorkload<W>>(options.workloads);
  }
  template <class W>
  Tuning<W>& tuning(const Program& program) {
    const std::lock_guard lock(mutex_);
    return std::get<State<W>>(states_).tunings[kernel_of<W>(program)];
  }
  template <class W>
  Testing& testing(const Program& program) {
    const std::lock_guard lock(mutex_);
    return std::get<State<W>>(states_).testings[program.field];
  }
  template <class W>
  typename W::Shaped& shaped(Multiplier multiplier) {
    return std::get<State<W>>(states_).shaped[multiplier];
  }

  const GpuOptions options;
  std::shared_mutex launches;  // A trial has the GPU to itself.
  std::atomic<bool> has_answered_wrongly = false;
  // The first stream to start finds out, before any kernel has reserved its stacks.
  std::once_flag room_is_measured;
  std::atomic<bool> lacks_room_for_widest = false;

 private:
  template <class W>
  struct State {
    std::map<int, Tuning<W>> tunings;
    std::map<int, Testing> testings;
    ByMultiplier<typename W::Shaped> shaped;
  };

  std::mutex mutex_;
  Workloads::Each<State> states_;
};

}  // namespace warpside
