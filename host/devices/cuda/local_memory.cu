#include "host/devices/cuda/local_memory.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "host/devices/cuda/runtime.h"
#include "kernels/common/attributes.h"

namespace warpside {
namespace {

constexpr int kBlock = 256;
// A frame's size is fixed at compile time, so there is a kernel for each of these. The driver reserves memory
// for the largest that has run, which is why the sizes in use lie close together.
constexpr size_t kSizes = 48;
constexpr size_t frame_size(size_t index) { return index < 32 ? (index + 1) << 12 : (index - 23) << 14; }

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
  return {zero_frame<frame_size(I)>...};
}

void zero_frames(size_t frame_bytes, const cuda::Stream& stream) {
  int ordinal = 0;
  cuda::check(cudaGetDevice(&ordinal), "name the device");
  size_t index = 0;
  while (frame_size(index) <= frame_bytes) index++;
  const auto kernel = kernels_by_size(std::make_index_sequence<kSizes>{})[index];
  kernel<<<cuda::resident_threads(ordinal) / kBlock, kBlock, 0, stream.get()>>>();
  cuda::check(cudaGetLastError(), "launch the wipe of local memory");
}

}  // namespace

LocalMemory& LocalMemory::of(int ordinal) {
  static std::mutex mutex;
  static std::map<int, LocalMemory> by_ordinal;
  const std::lock_guard lock(mutex);
  return by_ordinal[ordinal];
}

std::shared_lock<std::shared_mutex> LocalMemory::reserve(size_t frame_bytes, const cuda::Stream& stream) {
  if (frame_bytes >= frame_size(kSizes - 1))
    throw std::runtime_error("a round has more local memory than can be wiped");
  if (frame_bytes > frame_bytes_) {
    const std::lock_guard lock(mutex_);
    if (frame_bytes_ > 0) wipe(stream);  // The driver is about to abandon this memory.
    stream.wait();
    const size_t larger = std::max(frame_bytes_.load(), frame_bytes);
    zero_frames(larger, stream);
    stream.wait();
    frame_bytes_ = larger;  // only now, since the GPU may have had no room for it
  }
  return std::shared_lock(mutex_);
}

void LocalMemory::wipe(const cuda::Stream& stream) const { zero_frames(frame_bytes_, stream); }

}  // namespace warpside
