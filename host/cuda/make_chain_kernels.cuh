// Instantiates the executor of chains for the GPU: one chain to a thread.
#pragma once

#include <array>

#include "host/cuda/kernel.h"
#include "host/cuda/runtime.h"
#include "kernels/chain/executor.h"
#include "params/catalog.h"

namespace warpside {

template <class B>
__global__ __launch_bounds__(kMaxBlock) void run_chains(ChainLaunch launch) {
  const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread / kWarpSize >= launch.warps) return;
  const PackRange pack = launch.packs[thread / kWarpSize];
  if (thread % kWarpSize >= pack.count) return;
  const size_t index = pack.first + thread % kWarpSize;
  ChainExecutor<Fp2<B>>::run(*launch.plan, launch.tables, {{&launch.jobs[index]}},
                             static_cast<Sum2<B>*>(launch.trails) + index * launch.trail_size);
}

template <class B>
void launch_chains(const ChainLaunch& launch, int block, cudaStream_t stream) {
  run_chains<B><<<(launch.warps * kWarpSize + block - 1) / block, block, 0, stream>>>(launch);
  cuda::check(cudaGetLastError(), "launch chains");
}

template <template <class> class B, class... Field>
constexpr std::array<CudaChainKernel, sizeof...(Field)> make_cuda_chain_kernels(
    FieldList<Field...> /*fields*/) {
  return {CudaChainKernel{&launch_chains<B<Field>>, [] { return cuda::local_bytes(run_chains<B<Field>>); },
                          sizeof(Sum2<B<Field>>)}...};
}

}  // namespace warpside
