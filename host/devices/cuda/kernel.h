// A workload's executor, compiled for one width or fixed field on the GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/actions/shapes.h"
#include "host/devices/cuda/launch.h"
#include "kernels/fp_ptx/modulus_layout.h"

namespace warpside {

// An SM has registers for so many warps on each of its four schedulers: two of 255, or three of 168. Those
// warps also make the largest block.
struct RegisterBudget {
  int warps_per_scheduler;
  ByMultiplier<void (*)(Launch)> kernels;  // One kernel may have both. Some have no integer one.

  [[nodiscard]] constexpr bool can_mix() const { return kernels.integer == kernels.fp64; }
  [[nodiscard]] constexpr int largest_block() const { return 4 * kWarpSize * warps_per_scheduler; }
  [[nodiscard]] constexpr int registers() const {
    return warps_per_scheduler == 2 ? 255 : 512 / warps_per_scheduler / 8 * 8;
  }
};

struct CudaKernel {
  std::span<const RegisterBudget> budgets;             // the most registers first
  std::vector<uint32_t> (*lay_out)(const void* plan);  // its modulus, as in modulus.h
  ModulusLayout layout;
  size_t trail_offset;   // in a slot
  size_t element_bytes;  // of a trail
  ByMultiplier<CostModel> costs;

  [[nodiscard]] bool needs_fp64() const { return budgets[0].kernels.integer == nullptr; }
};

// By kernel_of.
extern const std::span<const CudaKernel> kCudaActions;
extern const std::span<const CudaKernel> kCudaChains;

}  // namespace warpside
