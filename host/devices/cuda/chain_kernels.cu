#include <algorithm>
#include <type_traits>

#include "host/devices/cuda/make_kernels.cuh"
#include "host/devices/cuda/modulus.h"
#include "kernels/chain/executor.h"
#include "kernels/fp_ptx/fp64.cuh"
#include "kernels/fp_ptx/integer.cuh"
#include "params/chain_fields.h"

namespace warpside {

// Binds isogeny chains to their executor, for make_kernels.cuh.
template <class Field>
struct GpuChains {
  using Job = ChainJob;
  using Fp64 = GpuFp64ForChains<Field>;
  // The integer multiplier's spare lanes share a job's trail, and a step of large degree updates it in place.
  static constexpr bool kHasInteger = !HasLargePrimes<Fp64>;
  using Integer = std::conditional_t<kHasInteger, GpuIntegerForChains<Field>, Fp64>;
  using Budgets = std::integer_sequence<int, 2>;

  static constexpr bool kCanMix = false;
  static constexpr size_t kSavedBytes =
      std::max(ChainExecutor<Fp2<Integer>>::kSavedBytes, ChainExecutor<Fp2<Fp64>>::kSavedBytes);
  static constexpr size_t kTrailElementBytes = std::max(sizeof(Sum2<Integer>), sizeof(Sum2<Fp64>));
  static constexpr ByMultiplier<CostModel> kCosts{};

  static std::vector<uint32_t> lay_out(const void* /*plan*/) {
    return lay_out_modulus(Field::kModulus, ptx::kLayoutOf<Field>);
  }

  template <class B>
  WARPSIDE_INLINE static bool advance(const void* plan, const uint32_t* tables, Job& job, void* trail,
                                      TimedPieces<B>& pieces) {
    ChainExecutor<Fp2<B>>::run(*static_cast<const ChainPlan*>(plan), tables, {{&job}},
                               static_cast<Sum2<B>*>(trail), pieces);
    return !pieces.is_paused();
  }

  WARPSIDE_INLINE static JobSummary summary(const Job& /*job*/) { return {}; }
};

namespace {

constexpr auto kKernels = make_cuda_kernels<GpuChains>(ChainFields{});

}  // namespace

const std::span<const CudaKernel> kCudaChains = kKernels;

}  // namespace warpside
