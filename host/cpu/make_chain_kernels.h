// Instantiates the executor of chains for a CPU back end.
#pragma once

#include <array>

#include "host/cpu/kernel.h"
#include "kernels/chain/executor.h"
#include "params/catalog.h"

namespace warpside {

template <class B>
void run_chain_pack(const TowerData& tower, ChainJob* const* jobs, void* trail) {
  Pack<typename B::Word, ChainJob> pack;
  for (int lane = 0; lane < kLanes<typename B::Word>; lane++) pack.items[lane] = jobs[lane];
  Pieces<Fp2<B>> pieces;
  ChainExecutor<Fp2<B>>::run(*tower.plan, tower.tables.data(), pack, static_cast<Sum2<B>*>(trail), pieces);
}

template <template <class> class B, class... Field>
constexpr std::array<CpuChainKernel, sizeof...(Field)> make_chain_kernels(FieldList<Field...> /*fields*/) {
  return {CpuChainKernel{kLanes<typename B<Field>::Word>, sizeof(Sum2<B<Field>>), &run_chain_pack<B<Field>>,
                         jobs_in_time_of_pack<B<Field>>()}...};
}

}  // namespace warpside
