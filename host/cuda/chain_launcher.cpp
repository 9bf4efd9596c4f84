#include "host/cuda/chain_launcher.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "host/cuda/local_memory.h"
#include "warpside/bytes.h"

namespace warpside {
namespace {

// A dual keeps up to 280 KiB of its walk, so such jobs may take several launches.
constexpr size_t kMostTrailBytes = size_t{1} << 30;

}  // namespace

template <class T>
T* ChainLauncher::Buffer::room_for(size_t count) {
  if (bytes < count * sizeof(T)) {
    memory.reset();
    bytes = 0;
    memory = cuda::device_array<std::byte>(std::bit_ceil(count * sizeof(T)));
    bytes = std::bit_ceil(count * sizeof(T));
  }
  return reinterpret_cast<T*>(memory.get());
}

size_t ChainLauncher::run(const CudaChainKernel& kernel, int block, const TowerData& tower,
                          std::span<ChainJob* const> jobs) {
  const TowerPlan* before = std::exchange(uploaded_, nullptr);  // in case what follows throws
  auto* plan = plan_.room_for<TowerPlan>(1);
  auto* tables = tables_.room_for<uint32_t>(tower.tables.size());
  if (before != tower.plan) {
    stream_.upload(plan, tower.plan, 1);
    stream_.upload(tables, tower.tables.data(), tower.tables.size());
  }
  uploaded_ = tower.plan;
  ChainLaunch common{.plan = plan, .tables = tables};
  for (const ChainJob* job : jobs)
    common.trail_size = std::max<size_t>(common.trail_size, job->shape.trail_size());

  const std::vector<ChainJob*> sorted = sorted_by_shape(jobs);
  const size_t most = kMostTrailBytes / std::max<size_t>(1, common.trail_size * kernel.element_bytes);
  size_t warps = 0;
  for (size_t first = 0; first < sorted.size(); first += most)
    warps += launch(kernel, block, common,
                    std::span(sorted).subspan(first, std::min(most, sorted.size() - first)));
  return warps;
}

size_t ChainLauncher::launch(const CudaChainKernel& kernel, int block, ChainLaunch common,
                             std::span<ChainJob* const> sorted) {
  const size_t count = sorted.size();
  const std::vector<PackRange> packs = cut_packs(sorted, kWarpSize);
  if (staged_capacity_ < count) {
    staged_ = cuda::pinned_array<ChainJob>(std::bit_ceil(count));
    staged_capacity_ = std::bit_ceil(count);
  }
  const size_t trail_bytes = count * common.trail_size * kernel.element_bytes;
  auto* trails = trails_.room_for<std::byte>(trail_bytes);
  auto* device_packs = packs_.room_for<PackRange>(packs.size());
  common.jobs = jobs_.room_for<ChainJob>(count);
  common.packs = device_packs;
  common.warps = packs.size();
  common.trails = trails;

  const auto wipe_staged = [count](ChainJob* staged) { warpside::wipe(staged, count * sizeof(ChainJob)); };
  const std::unique_ptr<ChainJob[], decltype(wipe_staged)> staged(staged_.get(), wipe_staged);
  for (size_t i = 0; i < count; i++) staged[i] = *sorted[i];
  const auto reservation = LocalMemory::of(ordinal_).reserve(kernel.local_bytes(), stream_);
  is_wiped_ = false;
  stream_.upload(device_packs, packs.data(), packs.size());
  stream_.upload(common.jobs, staged.get(), count);
  kernel.run(common, block, stream_.get());
  stream_.download(staged.get(), common.jobs, count);
  stream_.zero(common.jobs, count);
  if (trail_bytes > 0) stream_.zero(trails, trail_bytes);
  stream_.wait();
  is_wiped_ = true;
  for (size_t i = 0; i < count; i++) *sorted[i] = staged[i];
  return packs.size();
}

void ChainLauncher::wipe() {
  if (std::exchange(is_wiped_, true)) return;
  for (const Buffer* buffer : {&jobs_, &trails_}) {
    if (buffer->bytes > 0) stream_.zero(buffer->memory.get(), buffer->bytes);
  }
  stream_.wait();
}

}  // namespace warpside
