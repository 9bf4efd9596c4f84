// A workload's executor, compiled for one field on the GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "host/actions/shapes.h"
#include "host/devices/cuda/launch.h"
#include "kernels/fp_ptx/modulus_layout.h"

namespace warpside {

// An SM has registers for so many warps on each of its four schedulers: two of 255, or three of 168. Those
// warps also make the largest block.
struct RegisterBudget {
  int warps_per_scheduler;
  ByMultiplier<void (*)(Launch)> kernels;  // One kernel may have both.

  [[nodiscard]] constexpr bool can_mix() const { return kernels.integer == kernels.fp64; }
  [[nodiscard]] constexpr int largest_block() const { return 4 * kWarpSize * warps_per_scheduler; }
  [[nodiscard]] constexpr int registers() const {
    return warps_per_scheduler == 2 ? 255 : 512 / warps_per_scheduler / 8 * 8;
  }
};

struct CudaKernel {
  std::span<const RegisterBudget> budgets;  // the most registers first
  std::span<const uint32_t> modulus;
  ModulusLayout layout;
  size_t trail_offset;   // in a slot
  size_t element_bytes;  // of a trail
  ByMultiplier<CostModel> costs;
};

// By field.
extern const std::span<const CudaKernel> kCudaActions;
extern const std::span<const CudaKernel> kCudaChains;

}  // namespace warpside
