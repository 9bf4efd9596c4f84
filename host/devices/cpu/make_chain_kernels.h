// Instantiates the executor of chains for a CPU back end.
#pragma once

#include <array>

#include "host/devices/cpu/kernel.h"
#include "kernels/chain/executor.h"
#include "params/catalog.h"

namespace warpside {

template <class B>
bool run_chain_pack(const ChainFieldData& tower, ChainJob* const* jobs, void* trail, const TimeSlice& slice) {
  using F = Fp2<WithClock<B>>;
  Pack<typename B::Word, ChainJob> pack;
  for (int lane = 0; lane < kLanes<typename B::Word>; lane++) pack.items[lane] = jobs[lane];
  Pieces<F> pieces(slice.saved, slice.end);
  ChainExecutor<F>::run(*tower.plan, tower.tables.data(), pack, static_cast<typename F::Sum*>(trail), pieces);
  return pieces.is_paused();
}

template <template <class> class B, class... Field>
constexpr std::array<CpuChainKernel, sizeof...(Field)> make_chain_kernels(FieldList<Field...> /*fields*/) {
  return {CpuChainKernel{kLanes<typename B<Field>::Word>, sizeof(Sum2<B<Field>>), &run_chain_pack<B<Field>>,
                         ChainExecutor<Fp2<WithClock<B<Field>>>>::kSavedBytes,
                         jobs_in_time_of_pack<B<Field>>()}...};
}

}  // namespace warpside
