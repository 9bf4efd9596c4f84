#include "host/devices/cuda/regroup.h"

#include <cub/device/device_radix_sort.cuh>

namespace warpside {
namespace {

constexpr int kBlock = 128;

__global__ void write_keys(const Plan* plan, const std::byte* slots, size_t slot_bytes,
                           const uint32_t* numbers, uint32_t count, uint64_t* keys) {
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    keys[i] = regrouping_key(*plan, *reinterpret_cast<const ActionJob*>(slots + numbers[i] * slot_bytes));
}

}  // namespace

void Regrouper::regroup(const Plan* plan, const Slots& slots, uint32_t* numbers, uint32_t count,
                        const cuda::Stream& stream) {
  auto* const keys = keys_.room_for<uint64_t>(size_t{2} * count);
  auto* const unsorted = unsorted_.room_for<uint32_t>(count);
  stream.copy(unsorted, numbers, count);
  write_keys<<<(count + kBlock - 1) / kBlock, kBlock, 0, stream.get()>>>(
      plan, slots.data(), slots.slot_bytes(), unsorted, count, keys);
  cuda::check(cudaGetLastError(), "launch the regrouping");

  // Without scratch, CUB only says how much it needs.
  size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    cuda::check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, keys + count, unsorted, numbers, count,
                                                0, 64, stream.get()),
                "sort the jobs");
  };
  sort(nullptr);
  sort(scratch_.room_for<std::byte>(bytes));
}

}  // namespace warpside
