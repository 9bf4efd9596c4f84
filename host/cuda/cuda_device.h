#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "host/cuda/tuner.h"
#include "host/device.h"

namespace warpside {

// What the streams of a GPU share.
struct Gpu {
  Gpu(int ordinal, Tuner::Options tuning) : ordinal(ordinal), tuner(std::move(tuning)) {}

  int ordinal;
  Tuner tuner;
  ShapedPlans plans;
};

// One stream of one GPU. It touches the GPU only when it first has work.
class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::shared_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {}

  size_t advance(const Plan& plan, std::span<Job* const> jobs) override;
  void wipe() override;

 private:
  std::shared_ptr<Gpu> gpu_;
  std::optional<Launcher> launcher_;
};

}  // namespace warpside
