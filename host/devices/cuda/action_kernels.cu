#include "host/devices/cuda/actions.cuh"
#include "params/embedded.h"

namespace warpside {
namespace {

// Above 512 bits, the integer multiplier spills with fewer than 255 registers.
template <class Field>
constexpr CudaKernel kernel_for() {
  if constexpr (Field::kBits <= 512) {
    return make_cuda_kernel<Actions<Field>, 2, 3>();
  } else {
    return make_cuda_kernel<Actions<Field>, 2>();
  }
}

template <class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> kernels_for(FieldList<Field...> /*fields*/) {
  return {kernel_for<Field>()...};
}

constexpr auto kKernels = kernels_for(Fields{});

}  // namespace

const std::span<const CudaKernel> kCudaActions = kKernels;

}  // namespace warpside
