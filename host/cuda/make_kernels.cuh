// Instantiates the executor for the GPU: one action to a thread.
#pragma once

#include <array>
#include <stdexcept>

#include "host/cuda/kernel.h"
#include "host/cuda/runtime.h"
#include "kernels/fp_ptx/ptx.cuh"
#include "kernels/isogeny/executor.h"
#include "params/catalog.h"

namespace warpside {

template <class F, class Failures>
__global__ __launch_bounds__(kMaxBlock) void advance_round(RoundLaunch launch) {
  const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= launch.threads) return;
  Executor<F, Failures>::advance(*launch.plan, {{&launch.jobs[launch.order[thread]]}});
}

template <class F, class Failures>
void launch_round(const RoundLaunch& launch, int block, cudaStream_t stream) {
  advance_round<F, Failures><<<(launch.threads + block - 1) / block, block, 0, stream>>>(launch);
  cuda::check(cudaGetLastError(), "launch a round");
}

// At least the frame of advance_round, spills included.
template <class F>
inline constexpr size_t kLocalBytes = sizeof(SqrtVelu<F>) + 112 * sizeof(F) + 2048;

template <size_t Bytes>
__global__ void zero_frame() {
  uint4 frame[Bytes / sizeof(uint4)];
  WARPSIDE_ROLLED
  for (uint4& words : frame) {
    asm volatile("st.local.v4.u32 [%0], {0, 0, 0, 0};" ::"l"(__cvta_generic_to_local(&words)) : "memory");
  }
}

// A round's spills are out of its own code's reach, so another kernel overwrites its whole frame.
template <class F, class Failures>
void launch_wipe(int resident_threads, cudaStream_t stream) {
  cudaFuncAttributes round{};
  cuda::check(cudaFuncGetAttributes(&round, advance_round<F, Failures>), "describe a kernel");
  if (round.localSizeBytes > kLocalBytes<F>) throw std::runtime_error("a round has more local memory than is wiped");
  zero_frame<kLocalBytes<F>><<<resident_threads / kMaxBlock, kMaxBlock, 0, stream>>>();
  cuda::check(cudaGetLastError(), "launch the wipe of local memory");
}

template <class Failures = EvenFailures, class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> make_cuda_kernels(FieldList<Field...> /*fields*/) {
  return {CudaKernel{&launch_round<Fp<Ptx<Field>>, Failures>, &launch_wipe<Fp<Ptx<Field>>, Failures>, {Ptx<Field>::kCosts, kMaxBabies<Fp<Ptx<Field>>>}}...};
}

}  // namespace warpside
