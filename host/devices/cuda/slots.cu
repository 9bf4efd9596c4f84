#include "host/devices/cuda/slots.h"

#include <utility>

namespace warpside {
namespace {

constexpr int kBlock = 128;

// A block writes the first words of one slot: its job's, or zeros if there are no jobs.
__global__ void write_slots(uint32_t* slots, size_t slot_words, const uint32_t* numbers, const uint32_t* jobs,
                            size_t words) {
  uint32_t* const slot = slots + numbers[blockIdx.x] * slot_words;
  for (size_t i = threadIdx.x; i < words; i += blockDim.x)
    slot[i] = jobs == nullptr ? 0 : jobs[blockIdx.x * words + i];
}

}  // namespace

void Slots::grow_to(size_t count, const cuda::Stream& stream) {
  auto larger = cuda::device_array<std::byte>(count * slot_bytes_);
  const cuda::DeviceArray<std::byte> smaller = std::exchange(memory_, std::move(larger));
  const size_t bytes = std::exchange(count_, count) * slot_bytes_;
  if (bytes == 0) return;
  stream.copy(memory_.get(), smaller.get(), bytes);
  stream.zero(smaller.get(), bytes);
  stream.wait();
}

void Slots::fill(const uint32_t* numbers, size_t count, const void* jobs, size_t job_bytes,
                 const cuda::Stream& stream) {
  if (count == 0) return;
  write_slots<<<count, kBlock, 0, stream.get()>>>(reinterpret_cast<uint32_t*>(memory_.get()), slot_bytes_ / 4,
                                                  numbers, static_cast<const uint32_t*>(jobs), job_bytes / 4);
  cuda::check(cudaGetLastError(), "launch the copying of jobs");
}

void Slots::zero(const uint32_t* numbers, size_t count, const cuda::Stream& stream) {
  fill(numbers, count, nullptr, slot_bytes_, stream);
}

}  // namespace warpside
