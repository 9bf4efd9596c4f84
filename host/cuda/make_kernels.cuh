// Instantiates the executor for the GPU: one action to a thread.
#pragma once

#include <array>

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

template <class F, class Failures>
size_t local_bytes_of_round() {
  cudaFuncAttributes attributes{};
  cuda::check(cudaFuncGetAttributes(&attributes, advance_round<F, Failures>), "describe a kernel");
  return attributes.localSizeBytes;
}

template <class Failures = EvenFailures, class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> make_cuda_kernels(FieldList<Field...> /*fields*/) {
  return {CudaKernel{&launch_round<Fp<Ptx<Field>>, Failures>,
                     &local_bytes_of_round<Fp<Ptx<Field>>, Failures>,
                     {Ptx<Field>::kCosts, kMaxBabies<Fp<Ptx<Field>>>}}...};
}

}  // namespace warpside
