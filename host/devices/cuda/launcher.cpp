#include "host/devices/cuda/launcher.h"

#include <algorithm>
#include <vector>

#include "host/devices/cuda/local_memory.h"
#include "host/devices/cuda/modulus.h"
#include "warpside/bytes.h"

namespace warpside {
namespace {

// A dual keeps up to 280 KiB of its walk, so such jobs may have to wait for a slot.
constexpr size_t kMostTrailBytes = size_t{1} << 30;

size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

}  // namespace

template <class J>
Launcher<J>::Launcher(int ordinal, const cuda::Stream& stream, std::chrono::nanoseconds slice)
    : ordinal_(ordinal),
      sms_(cuda::attribute(cudaDevAttrMultiProcessorCount, ordinal)),
      stream_(stream),
      slice_(slice) {}

template <class J>
size_t Launcher<J>::advance(const KernelCall& work, std::span<J* const> jobs) {
  // Growing a buffer frees the old one.
  if (!staged_.has_room_for<J>(jobs.size())) {
    wipe_host();
    wipe_device();
  }
  J* const staged = staged_.room_for<J>(jobs.size());
  J* const transfer = transfer_.room_for<J>(jobs.size());
  unwiped_on_host_ = std::max(unwiped_on_host_, jobs.size());
  unwiped_on_device_ = std::max(unwiped_on_device_, jobs.size());

  // Warp w of a block runs on scheduler w % 4, so runs of four put both multipliers on every scheduler.
  const bool fills_gpu = 2 * jobs.size() > warps_at_once(work.variant) * kWarpSize;
  const WarpMix mix{work.variant.fp64_warps, work.variant.budget->warps_per_scheduler, fills_gpu ? 4 : 1};
  Pool& pool = pool_for(work);
  const LaunchOrder& order = pool.jobs.order(jobs, mix, staged);
  prepare_slots(pool, order, transfer);

  uint32_t* const numbers = order_.upload(order.slots, stream_);
  if (order.unsorted > 0 && order.packs.size() > 1) {
    const void* plan = work.plans[static_cast<int>(mix.of_warp(0))];
    regrouper_.regroup(static_cast<const Plan*>(plan), pool.slots, numbers, order.unsorted, stream_);
  }
  const size_t count = order.slots.size();
  auto* const reports = reports_.room_for<JobReport>(count);
  const Launch arguments{.plans = work.plans,
                         .tables = work.tables,
                         .modulus = modulus_of(*work.kernel),
                         .slots = pool.slots.data(),
                         .slot_bytes = pool.slots.slot_bytes(),
                         .order = numbers,
                         .packs = packs_.upload(order.packs, stream_),
                         .warps = static_cast<uint32_t>(order.packs.size()),
                         .nanoseconds = static_cast<uint64_t>(slice_.count()),
                         .reports = device_reports_.room_for<JobReport>(count),
                         .ended = transfer,
                         .ended_count = ended_count_.room_for<uint32_t>(1)};
  stream_.zero(arguments.ended_count, 1);
  {
    const auto reservation =
        LocalMemory::of(ordinal_).reserve(cuda::local_bytes(work.variant.kernel()), stream_);
    launch(work, arguments, mix);
    stream_.download(reports, arguments.reports, count);
    stream_.wait();
  }

  const auto ended =
      std::count_if(reports, reports + count, [](const JobReport& report) { return report.ended > 0; });
  if (ended > 0) {
    stream_.download(staged, transfer, ended);
    stream_.wait();
  }
  pool.jobs.record(reports, staged);
  return order.packs.size();
}

template <class J>
typename Launcher<J>::Pool& Launcher<J>::pool_for(const KernelCall& work) {
  const std::pair key(work.kernel, work.trail_size);
  if (const auto known = pools_.find(key); known != pools_.end()) return known->second;
  const size_t trail_bytes = work.trail_size * work.kernel->element_bytes;
  Pool pool{ResidentJobs<J>(trail_bytes > 0 ? kMostTrailBytes / trail_bytes : SIZE_MAX),
            Slots(work.kernel->trail_offset + trail_bytes)};
  return pools_.emplace(key, std::move(pool)).first->second;
}

template <class J>
void Launcher<J>::prepare_slots(Pool& pool, const LaunchOrder& order, J* transfer) {
  pool.slots.zero(freed_.upload(order.freed, stream_), order.freed.size(), stream_);
  if (const size_t needed = pool.jobs.slots(); needed > pool.slots.count())
    pool.slots.grow_to(std::clamp(pool.slots.count() * 5 / 4, needed, pool.jobs.most_slots()), stream_);
  if (order.arrivals.empty()) return;
  stream_.upload(transfer, staged_.room_for<J>(order.arrivals.size()), order.arrivals.size());
  pool.slots.fill(arrivals_.upload(order.arrivals, stream_), order.arrivals.size(), transfer, sizeof(J),
                  stream_);
}

template <class J>
size_t Launcher<J>::warps_at_once(const KernelVariant& variant) const {
  return sms_ * (variant.budget->largest_block() / variant.block * variant.block / kWarpSize);
}

// Blocks that do not fit wait for others to end, and a launch lasts until they have had their slice too. So
// no launch gets much more than fits. A little more is best left in it, where the other stream fills the
// gaps.
template <class J>
void Launcher<J>::launch(const KernelCall& work, Launch arguments, WarpMix mix) {
  const RegisterBudget& budget = *work.variant.budget;
  const int block = work.variant.is_mixed() && mix.run > 1 ? budget.largest_block() : work.variant.block;
  const ModulusLayout layout = work.kernel->layout;
  const size_t shared_bytes = layout.shared_bytes(mix.uses(Multiplier::kInteger) ? block / kWarpSize : 0);
  const auto* const kernel = reinterpret_cast<const void*>(work.variant.kernel());
  cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(layout.shared_bytes(budget.largest_block() / kWarpSize))),
              "reserve shared memory");

  const size_t at_once = warps_at_once(work.variant);
  stream_.record(start_);
  for (size_t left = arguments.warps; left > 0; left -= arguments.warps) {
    arguments.warps = 2 * left <= 3 * at_once ? left : at_once;
    void* pointer = &arguments;
    cuda::check(cudaLaunchKernel(kernel, divide_up(arguments.warps * kWarpSize, block), block, &pointer,
                                 shared_bytes, stream_.get()),
                "launch a round");
    arguments.packs += arguments.warps;
  }
  stream_.record(stop_);
}

template <class J>
const uint32_t* Launcher<J>::modulus_of(const CudaKernel& kernel) {
  cuda::DeviceArray<uint32_t>& modulus = moduli_[&kernel];
  if (modulus == nullptr)
    modulus = upload_modulus(lay_out_modulus(kernel.modulus, kernel.layout), kernel.layout, stream_);
  return modulus.get();
}

template <class J>
std::chrono::duration<double> Launcher<J>::kernel_time() const {
  float milliseconds = 0;
  cuda::check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "time a round");
  return std::chrono::duration<double, std::milli>(milliseconds);
}

template <class J>
void Launcher<J>::release(std::span<J* const> jobs) {
  for (auto& [key, pool] : pools_) pool.jobs.release(jobs);
}

template <class J>
void Launcher<J>::wipe_host() {
  const size_t count = std::exchange(unwiped_on_host_, 0);
  wipe(staged_.room_for<J>(count), count * sizeof(J));
}

template <class J>
void Launcher<J>::wipe_device() {
  if (const size_t count = std::exchange(unwiped_on_device_, 0); count > 0)
    stream_.zero(transfer_.room_for<J>(count), count);
  // The empty ones go first, since they need no more memory, of which there may be none.
  for (const auto& [key, pool] : pools_) {
    if (pool.jobs.is_empty() && pool.slots.count() > 0)
      stream_.zero(pool.slots.data(), pool.slots.count() * pool.slots.slot_bytes());
  }
  stream_.wait();
  std::erase_if(pools_, [](const auto& entry) { return entry.second.jobs.is_empty(); });
  for (auto& [key, pool] : pools_) {
    const std::vector<uint32_t> freed = pool.jobs.take_freed();
    pool.slots.zero(freed_.upload(freed, stream_), freed.size(), stream_);
    stream_.wait();
  }
}

template <class J>
std::vector<std::span<const std::byte>> Launcher<J>::memory_for_jobs() const {
  std::vector memory{staged_.bytes(), transfer_.bytes()};
  for (const auto& [key, pool] : pools_)
    memory.emplace_back(pool.slots.data(), pool.slots.count() * pool.slots.slot_bytes());
  return memory;
}

template class Launcher<ActionJob>;
template class Launcher<ChainJob>;

}  // namespace warpside
