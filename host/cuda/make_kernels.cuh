// Instantiates the executor for the GPU: one action to a thread.
#pragma once

#include <array>

#include "host/cuda/kernel.h"
#include "host/cuda/runtime.h"
#include "kernels/fp_ptx/ptx.cuh"
#include "kernels/isogeny/executor.h"
#include "params/catalog.h"

namespace warpside {

// Local memory is device memory, and outlives the kernel. This frame lies over all those of a round:
// tests/sass checks that it is the deepest.
template <class F>
WARPSIDE_OUTLINE void wipe_local_memory() {
  constexpr int kBytes = sizeof(SqrtVelu<F>) + 96 * sizeof(F) + 2048;
  uint4 frame[kBytes / sizeof(uint4)];
  WARPSIDE_ROLLED
  for (uint4& words : frame) {
    asm volatile("st.local.v4.u32 [%0], {0, 0, 0, 0};" ::"l"(__cvta_generic_to_local(&words)) : "memory");
  }
}

template <class F, class Failures>
__global__ __launch_bounds__(kMaxBlock) void advance_round(RoundLaunch launch) {
  const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= launch.threads) return;
  Executor<F, Failures>::advance(*launch.plan, {{&launch.jobs[launch.order[thread]]}});
  wipe_local_memory<F>();
}

template <class F, class Failures>
void launch_round(const RoundLaunch& launch, int block, cudaStream_t stream) {
  advance_round<F, Failures><<<(launch.threads + block - 1) / block, block, 0, stream>>>(launch);
  cuda::check(cudaGetLastError(), "launch a round");
}

template <class Failures = EvenFailures, class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> make_cuda_kernels(FieldList<Field...> /*fields*/) {
  return {CudaKernel{&launch_round<Fp<Ptx<Field>>, Failures>, {Ptx<Field>::kCosts, kMaxBabies<Fp<Ptx<Field>>>}}...};
}

}  // namespace warpside
