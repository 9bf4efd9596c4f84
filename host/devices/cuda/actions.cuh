// Binds group actions to their executor, for make_kernels.cuh.
#pragma once

#include <algorithm>
#include <type_traits>

#include "host/devices/cuda/make_kernels.cuh"
#include "host/devices/cuda/modulus.h"
#include "kernels/fp_ptx/fp64.cuh"
#include "kernels/fp_ptx/integer.cuh"
#include "kernels/isogeny/executor.h"

namespace warpside {

template <class Field, class Failures = EvenFailures>
struct GpuActions {
  using Job = ActionJob;
  static constexpr bool kHasInteger = ptx::kLayoutOf<Field>.has_table();
  using Fp64 = GpuFp64<Field>;
  using Integer = std::conditional_t<kHasInteger, GpuInteger<Field>, Fp64>;
  // Above 512 bits, the integer multiplier spills with fewer than 255 registers.
  using Budgets = std::conditional_t<Field::kBits <= 512, std::integer_sequence<int, 2, 3>,
                                     std::integer_sequence<int, 2>>;

  static constexpr bool kCanMix = kHasInteger;
  static constexpr size_t kSavedBytes =
      std::max(Executor<Fp<Integer>>::kSavedBytes, Executor<Fp<Fp64>>::kSavedBytes);
  static constexpr size_t kTrailElementBytes = 0;
  static constexpr ByMultiplier<CostModel> kCosts{CostModel{Integer::kCosts, kMaxBabies<Fp<Integer>>},
                                                  CostModel{Fp64::kCosts, kMaxBabies<Fp<Fp64>>}};

  static std::vector<uint32_t> lay_out(const void* plan) {
    return lay_out_for_width<Fp64>(static_cast<const Plan*>(plan)->modulus);
  }

  template <class B>
  WARPSIDE_INLINE static bool advance(const void* plan, const uint32_t* /*tables*/, ActionJob& job,
                                      void* /*trail*/, TimedPieces<B>& pieces) {
    Executor<Fp<B>, Failures>::advance(*static_cast<const Plan*>(plan), {{&job}}, pieces);
    return !is_running(job);
  }

  WARPSIDE_INLINE static JobSummary summary(const ActionJob& job) { return summary_of(job); }
};

}  // namespace warpside
