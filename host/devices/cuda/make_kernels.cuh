// Instantiates an executor for the GPU, with one job to a thread.
//
// W binds a workload to its executor. It supplies Job, the back ends Integer and Fp64, Budgets, kHasInteger,
// kCanMix, kSavedBytes, kTrailElementBytes, kCosts, lay_out(plan), summary(job), and advance(plan, tables,
// job, trail, pieces), which returns whether the job has ended.
#pragma once

#include <array>
#include <utility>

#include "host/devices/cuda/kernel.h"
#include "kernels/common/pieces.h"
#include "kernels/fp_ptx/warp.cuh"

namespace warpside {

constexpr size_t aligned(size_t bytes) { return (bytes + 15) / 16 * 16; }

template <class W>
inline constexpr size_t kSavedOffset = aligned(sizeof(typename W::Job));
template <class W>
inline constexpr size_t kTrailOffset = kSavedOffset<W> + aligned(W::kSavedBytes);

// A lane beyond the pack works on a copy of the first job. Whatever it writes to that job's slot, the first
// lane writes too.
template <class W, class B>
WARPSIDE_OUTLINE void advance_lane(const Launch launch, const WarpPack pack) {
  using Job = typename W::Job;
  const uint64_t deadline = ptx::nanoseconds() + launch.nanoseconds;
  const bool is_spare = ptx::lane() >= pack.count;
  const uint32_t position = pack.first + (is_spare ? 0 : ptx::lane());
  const uint32_t number = launch.order[position];
  std::byte* const slot = launch.slots + number * launch.slot_bytes;
  Job& stored = *reinterpret_cast<Job*>(slot);
  Job copy;
  if (is_spare) copy = stored;
  __syncwarp();

  TimedPieces<B> pieces({slot + kSavedOffset<W>, W::kSavedBytes, pack.resumes}, deadline);
  const void* plan = pack.multiplier == Multiplier::kFp64 ? launch.plans.fp64 : launch.plans.integer;
  const bool has_ended =
      W::advance(plan, launch.tables, is_spare ? copy : stored, slot + kTrailOffset<W>, pieces);
  if (is_spare) return;

  JobReport report{number, 0, W::summary(stored), pieces.is_paused()};
  if (has_ended) {
    report.ended = atomicAdd(launch.ended_count, 1) + 1;
    static_cast<Job*>(launch.ended)[report.ended - 1] = stored;
  }
  launch.reports[position] = report;
}

template <class W, int WarpsPerScheduler, bool HasInteger, bool HasFp64>
__global__ __launch_bounds__(4 * kWarpSize * WarpsPerScheduler, 1) void advance_packs(const Launch launch) {
  ptx::load_modulus<ptx::kLayoutOf<typename W::Fp64::Field>.limbs>(launch.modulus);
  const uint32_t warp = (blockIdx.x * blockDim.x + threadIdx.x) / kWarpSize;
  if (warp >= launch.warps) return;
  const WarpPack pack = launch.packs[warp];
  if constexpr (HasInteger) {
    if (pack.multiplier == Multiplier::kInteger) {  // The tensor cores need all 32 lanes.
      advance_lane<W, typename W::Integer>(launch, pack);
      W::Integer::Reduction::wipe();
    }
  }
  if constexpr (HasFp64) {
    if (pack.multiplier == Multiplier::kFp64 && ptx::lane() < pack.count)
      advance_lane<W, typename W::Fp64>(launch, pack);
  }
}

// ptxas takes nearly twice as long for one kernel with both multipliers as for two with one each.
template <class W, int WarpsPerScheduler>
constexpr RegisterBudget make_budget() {
  RegisterBudget budget{WarpsPerScheduler, {nullptr, &advance_packs<W, WarpsPerScheduler, W::kCanMix, true>}};
  if constexpr (W::kHasInteger)
    budget.kernels.integer = &advance_packs<W, WarpsPerScheduler, true, W::kCanMix>;
  return budget;
}

template <class W, int... WarpsPerScheduler>
inline constexpr std::array kBudgets{make_budget<W, WarpsPerScheduler>()...};

template <class W, int... WarpsPerScheduler>
constexpr CudaKernel make_cuda_kernel(std::integer_sequence<int, WarpsPerScheduler...> /*budgets*/) {
  return {kBudgets<W, WarpsPerScheduler...>,
          &W::lay_out,
          ptx::kLayoutOf<typename W::Fp64::Field>,
          kTrailOffset<W>,
          W::kTrailElementBytes,
          W::kCosts};
}

// In the order of the list.
template <template <class...> class W, class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> make_cuda_kernels(FieldList<Field...> /*fields*/) {
  return {make_cuda_kernel<W<Field>>(typename W<Field>::Budgets{})...};
}

}  // namespace warpside
