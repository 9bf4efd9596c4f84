#include <algorithm>

#include "host/devices/cuda/make_kernels.cuh"
#include "kernels/chain/executor.h"
#include "kernels/fp_ptx/fp64.cuh"
#include "kernels/fp_ptx/integer.cuh"
#include "params/chain_fields.h"

namespace warpside {

// Isogeny chains, as a workload for make_kernels.cuh.
template <class Field>
struct Chains {
  using Job = ChainJob;
  using Integer = GpuIntegerForChains<Field>;
  using Fp64 = GpuFp64ForChains<Field>;

  static constexpr bool kCanMix = false;
  static constexpr size_t kSavedBytes =
      std::max(ChainExecutor<Fp2<Integer>>::kSavedBytes, ChainExecutor<Fp2<Fp64>>::kSavedBytes);
  static constexpr size_t kTrailElementBytes = std::max(sizeof(Sum2<Integer>), sizeof(Sum2<Fp64>));
  static constexpr std::array<CostModel, 2> kCosts{};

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

template <class... Field>
constexpr std::array<CudaKernel, sizeof...(Field)> kernels_for(FieldList<Field...> /*fields*/) {
  return {make_cuda_kernel<Chains<Field>, 2>()...};
}

constexpr auto kKernels = kernels_for(ChainFields{});

}  // namespace

const std::span<const CudaKernel> kCudaChains = kKernels;

}  // namespace warpside
