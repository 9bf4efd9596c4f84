#include "host/cuda/regroup.h"

#include <cub/device/device_radix_sort.cuh>

namespace warpside {
namespace {

constexpr int kBlock = 128;

__global__ void write_keys(const Plan* plan, const Job* jobs, uint32_t count, uint64_t* keys,
                           uint32_t* indices) {
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  keys[i] = regrouping_key(*plan, jobs[i]);
  indices[i] = i;
}

}  // namespace

Regrouper::Regrouper(uint32_t capacity)
    : keys_(cuda::device_array<uint64_t>(capacity)),
      sorted_keys_(cuda::device_array<uint64_t>(capacity)),
      indices_(cuda::device_array<uint32_t>(capacity)),
      order_(cuda::device_array<uint32_t>(capacity)) {}

void Regrouper::regroup(const Plan* plan, const Job* jobs, uint32_t count, const cuda::Stream& stream) {
  write_keys<<<(count + kBlock - 1) / kBlock, kBlock, 0, stream.get()>>>(plan, jobs, count, keys_.get(),
                                                                         indices_.get());
  cuda::check(cudaGetLastError(), "launch the regrouping");

  // Without scratch, CUB only says how much it needs.
  size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    cuda::check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys_.get(), sorted_keys_.get(),
                                                indices_.get(), order_.get(), count, 0, 64, stream.get()),
                "sort the jobs");
  };
  sort(nullptr);
  if (bytes > scratch_bytes_) {
    scratch_ = cuda::device_array<std::byte>(bytes);
    scratch_bytes_ = bytes;
  }
  sort(scratch_.get());
}

}  // namespace warpside
