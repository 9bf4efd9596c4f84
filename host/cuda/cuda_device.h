#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "host/cuda/chain_launcher.h"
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
  size_t run_chains(const TowerData& tower, std::span<ChainJob* const> jobs) override;
  void wipe() override;

 private:
  Tuner::Choice prepare(const Plan& plan);

  std::shared_ptr<Gpu> gpu_;
  std::optional<Launcher> launcher_;
  std::optional<ChainLauncher> chain_launcher_;
};

}  // namespace warpside
