// Leaks planted in the real executor, to show that the checks can fail.
#pragma once

#include "kernels/common/ct.h"

namespace warpside::testing {

struct BranchesOnDummies {
  template <class Word>
  WARPSIDE_INLINE static ct::Mask<Word> succeeds(ct::Mask<Word> found, ct::Mask<Word> coin,
                                                 ct::Mask<Word> is_real) {
    [[maybe_unused]] volatile int witness = 0;
    if constexpr (kLanes<Word> == 1) {
      if (is_real.bits != 0) witness = 1;
    } else {
      if (is_real.bits[0] != 0) witness = 1;
    }
    return found & coin;
  }
};

struct DummiesAlwaysSucceed {
  template <class Mask>
  WARPSIDE_INLINE static Mask succeeds(Mask found, Mask coin, Mask is_real) {
    return (found & coin) | ~is_real;
  }
};

struct NoCoin {
  template <class Mask>
  WARPSIDE_INLINE static Mask succeeds(Mask found, Mask /*coin*/, Mask /*is_real*/) {
    return found;
  }
};

}  // namespace warpside::testing
