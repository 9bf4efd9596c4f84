// Instantiates the executor for a CPU back end.
#pragma once

#include <array>

#include "host/devices/cpu/kernel.h"
#include "kernels/isogeny/executor.h"
#include "params/catalog.h"

namespace warpside {

template <class B, class Failures>
bool advance_pack(const Plan& plan, ActionJob* const* jobs, const TimeSlice& slice) {
  using F = Fp<WithClock<B>>;
  Pack<typename B::Word, ActionJob> pack;
  for (int lane = 0; lane < kLanes<typename B::Word>; lane++) pack.items[lane] = jobs[lane];
  Pieces<F> pieces(slice.saved, slice.end);
  Executor<F, Failures>::advance(plan, pack, pieces);
  return pieces.is_paused();
}

template <template <class> class B, class Failures = EvenFailures, class... Field>
constexpr std::array<CpuKernel, sizeof...(Field)> make_kernels(FieldList<Field...> /*fields*/) {
  return {CpuKernel{kLanes<typename B<Field>::Word>,
                    &advance_pack<B<Field>, Failures>,
                    Executor<Fp<WithClock<B<Field>>>, Failures>::kSavedBytes,
                    {B<Field>::kCosts, kMaxBabies<Fp<B<Field>>>},
                    jobs_in_time_of_pack<B<Field>>()}...};
}

}  // namespace warpside
