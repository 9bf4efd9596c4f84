// The executor of actions or of chains, compiled for one field on the GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "host/devices/cuda/resident_jobs.h"
#include "host/actions/shapes.h"
#include "kernels/fp_ptx/modulus_layout.h"

namespace warpside {

// A kernel's argument. The pointers are to device memory.
//
// Lane i of warp w advances the job in slot order[packs[w].first + i], and reports on it at that position.
// A slot holds a job, then what a pause saves of it, and then the trail of a chain.
struct Launch {
  std::array<const void*, 2> plans{};  // a Plan or a ChainPlan, by Multiplier
  const uint32_t* tables = nullptr;    // of a tower
  const void* modulus = nullptr;       // see ModulusLayout
  std::byte* slots = nullptr;
  size_t slot_bytes = 0;
  const uint32_t* order = nullptr;
  const WarpPack* packs = nullptr;
  uint32_t warps = 0;
  uint64_t nanoseconds = 0;  // after which a warp pauses
  JobReport* reports = nullptr;
  void* ended = nullptr;  // Each job that ends is appended here,
  uint32_t* ended_count = nullptr;
};

// An SM has registers for so many warps on each of its four schedulers: two of 255, or three of 168. Those
// warps also make the largest block.
struct RegisterBudget {
  int warps_per_scheduler;
  std::array<void (*)(Launch), 2> kernels;  // by Multiplier; one kernel may have both

  [[nodiscard]] constexpr bool can_mix() const { return kernels[0] == kernels[1]; }
  [[nodiscard]] constexpr int largest_block() const { return 4 * kWarpSize * warps_per_scheduler; }
  [[nodiscard]] constexpr int registers() const {
    return warps_per_scheduler == 2 ? 255 : 512 / warps_per_scheduler / 8 * 8;
  }
};

struct CudaKernel {
  std::span<const RegisterBudget> budgets;  // the most registers first
  std::span<const uint32_t> modulus;
  ModulusLayout layout;
  size_t trail_offset;             // in a slot
  size_t element_bytes;            // of a trail
  std::array<CostModel, 2> costs;  // of actions, by Multiplier
};

// By field.
extern const std::span<const CudaKernel> kCudaActions;
extern const std::span<const CudaKernel> kCudaChains;

}  // namespace warpside
