// F_p with one lane to a GPU thread, with the FP64 multiplier. See kernels/fp52/radix52.h.
#pragma once

#include <cstdint>

#include "kernels/fp52/fp64.h"
#include "kernels/fp52/radix52.h"
#include "kernels/fp_ptx/storage.cuh"
#include "kernels/fp_ptx/warp.cuh"

namespace warpside {
namespace ptx {

struct Doubles {
  using Word = uint64_t;
  using Factor = double;

  WARPSIDE_INLINE static Factor fma(Factor a, Factor b, Factor c) { return __fma_rn(a, b, c); }
  WARPSIDE_INLINE static Factor subtract(Factor a, Factor b) { return __dsub_rn(a, b); }
  WARPSIDE_INLINE static Word bits_of(Factor x) { return __double_as_longlong(x); }
  WARPSIDE_INLINE static Word settle(Word sum) { return sum; }
};

template <template <class, int> class Storage>
struct Fp64Multiplier : Fp64Halves<Doubles> {
  template <int N>
  using Limbs = Storage<Word, N>;
  static constexpr int kScratchBytes = ptx::kScratchBytes;

  WARPSIDE_INLINE static Factor factor_of(Word limb) { return __ull2double_rn(limb); }
  WARPSIDE_INLINE static Word carry_of(Word column) {
    return static_cast<int64_t>(column) >> fp52::kLimbBits;
  }
  WARPSIDE_INLINE static bool any(Word mask) { return any_in_warp(mask != 0); }
};

template <class Field, template <class, int> class Storage>
struct Fp64 : Radix52<Fp64Multiplier<Storage>, Field> {
  WARPSIDE_INLINE static uint64_t nanoseconds() { return ptx::nanoseconds(); }
};

}  // namespace ptx

template <class Field>
using GpuFp64 = ptx::ForActions<ptx::Fp64, Field>;
template <class Field>
using GpuFp64ForChains = ptx::InMemory<ptx::Fp64<Field, ptx::LocalLimbs>>;

}  // namespace warpside
