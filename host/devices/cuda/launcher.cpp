#include "host/devices/cuda/launcher.h"

#include <algorithm>
#include <vector>

#include "host/devices/cuda/local_memory.h"
#include "host/devices/cuda/modulus.h"
#include "host/devices/workloads.h"
#include "warpside/bytes.h"

namespace warpside {
namespace {

// A dual keeps up to 280 KiB of its walk, and a step of large degree has as much scratch, so such jobs may
// have to wait for a slot.
constexpr size_t kMostTrailBytes = size_t{1} << 30;
// Jobs whose trails differ by less share their launches.
constexpr size_t kTrailStep = 512;

size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

}  // namespace

template <class W>
Launcher<W>::Launcher(int ordinal, const cuda::Stream& stream, std::chrono::nanoseconds slice)
    : ordinal_(ordinal),
      sms_(cuda::attribute(cudaDevAttrMultiProcessorCount, ordinal)),
      stream_(stream),
      slice_(slice) {}

template <class W>
size_t Launcher<W>::advance(const KernelCall& call, std::vector<Job*> jobs) {
  if constexpr (!kIsSortedOnGpu<Job>)
    W::sort_for_packs(*call.parameters[call.variant.mix().of_warp(0)], jobs);
  const auto trail_room = [](const Job* job) {
    return divide_up(W::trail_size(*job), kTrailStep) * kTrailStep;
  };
  size_t warps = 0;
  for (auto first = jobs.begin(); first != jobs.end();) {
    const size_t room = trail_room(*first);
    const auto end =
        std::stable_partition(first, jobs.end(), [&](const Job* job) { return trail_room(job) == room; });
    warps += advance_pool(call, room, {first, end});
    first = end;
  }
  return warps;
}

template <class W>
size_t Launcher<W>::advance_pool(const KernelCall& call, size_t trail_size, std::span<Job* const> jobs) {
  // Growing a buffer frees the old one.
  if (!staged_.has_room_for<Job>(jobs.size())) {
    wipe_host();
    wipe_device();
  }
  Job* const staged = staged_.room_for<Job>(jobs.size());
  Job* const transfer = transfer_.room_for<Job>(jobs.size());
  unwiped_on_host_ = std::max(unwiped_on_host_, jobs.size());
  unwiped_on_device_ = std::max(unwiped_on_device_, jobs.size());

  // Warp w of a block runs on scheduler w % 4, so runs of four put both multipliers on every scheduler.
  const bool fills_gpu = 2 * jobs.size() > warps_at_once(call.variant) * kWarpSize;
  const WarpMix mix = call.variant.mix(fills_gpu ? 4 : 1);
  Pool& pool = pool_for(*call.kernel, trail_size);
  const LaunchOrder& order = pool.jobs.order(jobs, mix, staged);
  prepare_slots(pool, order, transfer);

  uint32_t* const numbers = order_.upload(order.slots, stream_);
  const size_t count = order.slots.size();
  auto* const reports = reports_.room_for<JobReport>(count);
  Launch arguments{.modulus = uploaded_modulus(call, mix.of_warp(0)),
                   .slots = pool.slots.data(),
                   .slot_bytes = pool.slots.slot_bytes(),
                   .order = numbers,
                   .packs = packs_.upload(order.packs, stream_),
                   .warps = static_cast<uint32_t>(order.packs.size()),
                   .nanoseconds = static_cast<uint64_t>(slice_.count()),
                   .reports = device_reports_.room_for<JobReport>(count),
                   .ended = transfer,
                   .ended_count = ended_count_.room_for<uint32_t>(1)};
  upload_parameters(call, arguments);
  if constexpr (kIsSortedOnGpu<Job>) {
    const auto* plan = static_cast<const Plan*>(arguments.plans[mix.of_warp(0)]);
    if (order.fresh > 0 && order.packs.size() > 1)
      regrouper_.regroup(plan, pool.slots, numbers, order.fresh, stream_);
  }
  stream_.zero(arguments.ended_count, 1);
  {
    const auto reservation =
        LocalMemory::of(ordinal_).reserve(cuda::local_bytes(call.variant.kernel()), stream_);
    launch(call, arguments, mix);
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

template <class W>
typename Launcher<W>::Pool& Launcher<W>::pool_for(const CudaKernel& kernel, size_t trail_size) {
  const std::pair key(&kernel, trail_size);
  if (const auto known = pools_.find(key); known != pools_.end()) return known->second;
  const size_t trail_bytes = trail_size * kernel.element_bytes;
  Pool pool{ResidentJobs<W>(trail_bytes > 0 ? kMostTrailBytes / trail_bytes : SIZE_MAX),
            Slots(kernel.trail_offset + trail_bytes)};
  return pools_.emplace(key, std::move(pool)).first->second;
}

template <class W>
void Launcher<W>::upload_parameters(const KernelCall& call, Launch& arguments) {
  for (const Multiplier multiplier : {Multiplier::kInteger, Multiplier::kFp64}) {
    const auto* parameters = call.parameters[multiplier];
    if (parameters == nullptr) continue;
    arguments.plans[multiplier] = plans_[multiplier].of(std::span(&W::plan_of(*parameters), 1), stream_);
    arguments.tables = tables_.of(W::tables_of(*parameters), stream_);
  }
}

template <class W>
void Launcher<W>::prepare_slots(Pool& pool, const LaunchOrder& order, Job* transfer) {
  pool.slots.zero(freed_.upload(order.freed, stream_), order.freed.size(), stream_);
  if (const size_t needed = pool.jobs.slots(); needed > pool.slots.count())
    pool.slots.grow_to(std::clamp(pool.slots.count() * 5 / 4, needed, pool.jobs.most_slots()), stream_);
  if (order.arrivals.empty()) return;
  stream_.upload(transfer, staged_.room_for<Job>(order.arrivals.size()), order.arrivals.size());
  pool.slots.fill(arrivals_.upload(order.arrivals, stream_), order.arrivals.size(), transfer, sizeof(Job),
                  stream_);
}

template <class W>
size_t Launcher<W>::warps_at_once(const KernelVariant& variant) const {
  return sms_ * (variant.budget->largest_block() / variant.block * variant.block / kWarpSize);
}

// Blocks that do not fit wait for others to end, and a launch lasts until they have had their slice too. So
// no launch gets much more than fits. A little more is best left in it, where the other stream fills the
// gaps.
template <class W>
void Launcher<W>::launch(const KernelCall& call, Launch arguments, WarpMix mix) {
  const RegisterBudget& budget = *call.variant.budget;
  const int block = call.variant.is_mixed() && mix.run > 1 ? budget.largest_block() : call.variant.block;
  const ModulusLayout layout = call.kernel->layout;
  const size_t shared_bytes = layout.shared_bytes(mix.uses(Multiplier::kInteger) ? block / kWarpSize : 0);
  const auto* const kernel = reinterpret_cast<const void*>(call.variant.kernel());
  cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(layout.shared_bytes(budget.largest_block() / kWarpSize))),
              "reserve shared memory");

  const size_t at_once = warps_at_once(call.variant);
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

template <class W>
const uint32_t* Launcher<W>::uploaded_modulus(const KernelCall& call, Multiplier used) {
  const typename W::Parameters& parameters = *call.parameters[used];
  cuda::DeviceArray<uint32_t>& modulus = moduli_[W::field_of(parameters)];
  if (modulus == nullptr)
    modulus = upload_modulus(call.kernel->lay_out(&W::plan_of(parameters)), call.kernel->layout, stream_);
  return modulus.get();
}

template <class W>
std::chrono::duration<double> Launcher<W>::kernel_time() const {
  float milliseconds = 0;
  cuda::check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "time a round");
  return std::chrono::duration<double, std::milli>(milliseconds);
}

template <class W>
void Launcher<W>::release(std::span<Job* const> jobs) {
  for (auto& [key, pool] : pools_) pool.jobs.release(jobs);
}

template <class W>
void Launcher<W>::wipe_host() {
  const size_t count = std::exchange(unwiped_on_host_, 0);
  wipe(staged_.room_for<Job>(count), count * sizeof(Job));
}

template <class W>
void Launcher<W>::wipe_device() {
  if (const size_t count = std::exchange(unwiped_on_device_, 0); count > 0)
    stream_.zero(transfer_.room_for<Job>(count), count);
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

template <class W>
std::vector<std::span<const std::byte>> Launcher<W>::memory_for_jobs() const {
  std::vector memory{staged_.bytes(), transfer_.bytes()};
  for (const auto& [key, pool] : pools_)
    memory.emplace_back(pool.slots.data(), pool.slots.count() * pool.slots.slot_bytes());
  return memory;
}

template class Launcher<Actions>;
template class Launcher<Chains>;

}  // namespace warpside
