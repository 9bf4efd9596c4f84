// The executor, compiled for one field and one multiplier on the GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <span>

#include "host/rounds.h"
#include "host/shapes.h"
#include "kernels/isogeny/job.h"

namespace warpside {

inline constexpr int kWarpSize = 32;
inline constexpr int kMaxBlock = 256;

// The pointers are to device memory. Lane i of warp w advances jobs[order[packs[w].first + i]] by a round.
struct RoundLaunch {
  const Plan* plan;
  Job* jobs;
  const uint32_t* order;
  const PackRange* packs;
  uint32_t warps;
};

struct CudaKernel {
  // Queues the round, and does not wait for it.
  void (*advance)(const RoundLaunch& launch, int block, cudaStream_t stream);
  // For each thread.
  size_t (*local_bytes)();
  CostModel costs;
};

// Lane i of warp w runs jobs[packs[w].first + i]. Each job has its own `trail_size` elements of `trails`.
struct ChainLaunch {
  const TowerPlan* plan;
  const uint32_t* tables;
  ChainJob* jobs = nullptr;
  const PackRange* packs = nullptr;
  uint32_t warps = 0;
  void* trails = nullptr;
  size_t trail_size = 0;
};

struct CudaChainKernel {
  void (*run)(const ChainLaunch& launch, int block, cudaStream_t stream);
  size_t (*local_bytes)();
  size_t element_bytes;
};

// By field.
extern const std::span<const CudaChainKernel> kIntegerChains;
extern const std::span<const CudaChainKernel> kFp64Chains;
extern const std::span<const CudaKernel> kIntegerKernels;
extern const std::span<const CudaKernel> kFp64Kernels;

}  // namespace warpside
