// Instantiates the executor for the GPU: one action to a thread.
#pragma once

#include <array>

#include "host/cuda/kernel.h"
#include "host/cuda/runtime.h"
#include "kernels/isogeny/executor.h"
#include "params/catalog.h"

namespace warpside {

// Two of the largest blocks to an SM leave each thread 128 registers, and one leaves it 255.
template <class F, class Failures>
__global__ __launch_bounds__(kMaxBlock,
                             F::Field::kBits <= 512 ? 2 : 1) void advance_round(RoundLaunch launch) {
  const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread / kWarpSize >= launch.warps) return;
  const PackRange pack = launch.packs[thread / kWarpSize];
  if (thread % kWarpSize >= pack.count) return;
  Executor<F, Failures>::advance(*launch.plan,
                                 {{&launch.jobs[launch.order[pack.first + thread % kWarpSize]]}});
}

template <class F, class Failures>
void launch_round(const RoundLaunch& launch, int block, cudaStream_t stream) {
  advance_round<F, Failures><<<(launch.warps * kWarpSize + block - 1) / block, block, 0, stream>>>(launch);
  cuda::check(cudaGetLastError(), "launch a round");
}

template <template <class> class B, class Failures = EvenFailures, class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> make_cuda_kernels(FieldList<Field...> /*fields*/) {
  return {CudaKernel{&launch_round<Fp<B<Field>>, Failures>,
                     [] { return cuda::local_bytes(advance_round<Fp<B<Field>>, Failures>); },
                     {B<Field>::kCosts, kMaxBabies<Fp<B<Field>>>}}...};
}

}  // namespace warpside
