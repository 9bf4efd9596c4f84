// Instantiates the executors for a CPU back end.
#pragma once

#include <array>

#include "host/devices/cpu/current_modulus.h"
#include "host/devices/cpu/kernel.h"
#include "host/system/stack.h"
#include "kernels/chain/executor.h"
#include "kernels/fp_cpu/counting.h"
#include "kernels/isogeny/executor.h"
#include "params/chain_fields.h"

namespace warpside {

// Each of these binds a workload to its executor, on the field primitives B.

template <class B, class Failures = EvenFailures>
struct CpuActions {
  using W = Actions;
  using F = Fp<WithClock<Counting<B>>>;
  using Run = Executor<F, Failures>;
  // The scratch of square-root Velu, and more than half as much again as everything that calls it needs.
  static constexpr size_t kStackBytes =
      sizeof(typename SqrtVeluOnStack<F>::Scratch) + 280 * sizeof(F) + (96 << 10);
  static constexpr size_t kTrailElementBytes = 0;
  static constexpr CostModel kCosts{B::kCosts, kMaxBabies<Fp<B>>};

  static void advance(const Plan& plan, const auto& pack, void* /*trail*/, Pieces<F>& pieces) {
    make_current<B>(plan.modulus);
    Run::advance(plan, pack, pieces);
  }
};

template <class B>
struct CpuChains {
  using W = Chains;
  using F = Fp2<WithClock<B>>;
  using Run = ChainExecutor<F>;
  static constexpr size_t kStackBytes = 3 << 19;
  static constexpr size_t kTrailElementBytes = sizeof(Sum2<B>);
  static constexpr CostModel kCosts{};

  static void advance(const ChainFieldData& field, const auto& pack, void* trail, Pieces<F>& pieces) {
    Run::run(*field.plan, field.tables.data(), pack, static_cast<typename F::Sum*>(trail), pieces);
  }
};

template <class Bound, class W = typename Bound::W>
bool advance_pack(const typename W::Parameters& parameters, typename W::Job* const* jobs, void* trail,
                  const TimeSlice& slice) {
  using F = typename Bound::F;
  Pack<typename F::Word, typename W::Job> pack;
  for (int lane = 0; lane < kLanes<typename F::Word>; lane++) pack.items[lane] = jobs[lane];
  Pieces<F> pieces(slice.saved, slice.end);
  Bound::advance(parameters, pack, trail, pieces);
  return pieces.is_paused();
}

template <class Bound, class B>
constexpr CpuKernel<typename Bound::W> make_kernel() {
  static_assert(Bound::kStackBytes <= kKernelStackBytes);
  size_t jobs_in_time_of_pack = 1;
  if constexpr (requires { B::kJobsInTimeOfPack; }) jobs_in_time_of_pack = B::kJobsInTimeOfPack;
  return {kLanes<typename B::Word>,  &advance_pack<Bound>, Bound::kStackBytes,  Bound::Run::kSavedBytes,
          Bound::kTrailElementBytes, Bound::kCosts,        jobs_in_time_of_pack};
}

// In the order of the list.
template <template <class> class B, template <class...> class Bound, class... Options, class... Field>
constexpr auto make_kernels(FieldList<Field...> /*fields*/) {
  return std::array{make_kernel<Bound<B<Field>, Options...>, B<Field>>()...};
}

template <template <class> class B>
struct CpuKernelsOn {
  static constexpr auto kActions = make_kernels<B, CpuActions>(Widths{});
  static constexpr auto kChains = make_kernels<B, CpuChains>(ChainFields{});
  static constexpr CpuKernels kAll{{kActions, kChains}};
};

}  // namespace warpside
