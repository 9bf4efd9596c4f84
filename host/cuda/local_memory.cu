#include "host/cuda/local_memory.h"

#include <array>
#include <stdexcept>
#include <utility>

#include "host/cuda/runtime.h"
#include "kernels/common/attributes.h"

namespace warpside {
namespace {

constexpr int kBlock = 256;
// A frame's size is fixed at compile time, so there is a kernel for each multiple of this.
constexpr size_t kGranule = 4096;
constexpr size_t kSizes = 48;

template <size_t Bytes>
__global__ void zero_frame() {
  uint4 frame[Bytes / sizeof(uint4)];
  WARPSIDE_ROLLED
  for (uint4& words : frame) {
    asm volatile("st.local.v4.u32 [%0], {0, 0, 0, 0};" ::"l"(__cvta_generic_to_local(&words)) : "memory");
  }
}

template <size_t... I>
std::array<void (*)(), kSizes> kernels_by_size(std::index_sequence<I...> /*sizes*/) {
  return {zero_frame<(I + 1) * kGranule>...};
}

}  // namespace

void wipe_local_memory(int ordinal, size_t bytes, cudaStream_t stream) {
  if (bytes / kGranule >= kSizes) throw std::runtime_error("a round has more local memory than can be wiped");
  const auto kernel = kernels_by_size(std::make_index_sequence<kSizes>{})[bytes / kGranule];
  kernel<<<cuda::resident_threads(ordinal) / kBlock, kBlock, 0, stream>>>();
  cuda::check(cudaGetLastError(), "launch the wipe of local memory");
}

}  // namespace warpside
