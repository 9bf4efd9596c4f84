// F_p with one lane to a GPU thread. The integer multiplier forms a product, and the tensor cores reduce it.
// See kernels/common/fp.h.
//
// With e = 2^-15, an Fp lies in [0, (1 + e) p) and a Sum in [0, 2 (1 + e) p), which must fit the limbs. R has
// one limb more than an element, and so the product of two Sums reduces to an Fp with no final subtraction.
#pragma once

#include <cstdint>

#include "kernels/common/costs.h"
#include "kernels/common/ct.h"
#include "kernels/fp_ptx/tensor.cuh"

namespace warpside {
namespace ptx {

template <class FieldT, template <class, int> class Storage>
class Integer {
 public:
  using Field = FieldT;
  using Word = uint32_t;
  static constexpr int kLimbBits = 32;
  static constexpr int kLimbs = kLayoutOf<Field>.limbs;
  static constexpr int kRadixBits = kLimbBits * (kLimbs + 1);
  using Limbs = Storage<Word, kLimbs>;
  using Reduction = TensorReduction<kLimbs>;
  static constexpr int kDotTerms = 1 << 10;
  static constexpr int kScratchBytes = ptx::kScratchBytes;
  static constexpr OperationCosts kCosts = {0.8, 0.3, 0.8, 0.8 / kLimbs};

  WARPSIDE_INLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    out.put(Reduction::reduce(product<false>(a, b)));
  }

  WARPSIDE_INLINE static void square(Limbs& out, const Limbs& a) {
    out.put(Reduction::reduce(product<true>(a, a)));
  }

  template <class Element>
  WARPSIDE_OUTLINE static void dot(Limbs& out, const Element* a, const Element* b, int stride, int count) {
    Storage<Word, 2 * kLimbs + 1> sum;
    sum.put({});
    WARPSIDE_ROLLED
    for (int i = 0; i < count; i++) {
      auto term = slice<2 * kLimbs + 1>(product<false>(a[i].limbs, b[i * stride].limbs), 0);
      add_to(term, sum.fetch());
      sum.put(term);
    }
    out.put(Reduction::reduce(sum.fetch()));
  }

  WARPSIDE_INLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    Words<kLimbs> sum = a.fetch();
    add_to(sum, b.fetch());
    out.put(sum);
  }

  // The result is below 2p.
  WARPSIDE_INLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    Words<kLimbs> difference = a.fetch();
    const Word borrowed = ct::barrier(subtract_from(difference, b.fetch()));
    Words<kLimbs> correction = Reduction::template multiple<2>();
    WARPSIDE_UNROLL
    for (Word& limb : correction) limb &= borrowed;
    add_to(difference, correction);
    out.put(difference);
  }

  WARPSIDE_INLINE static void reduce(Limbs& sum) { sum.put(less_modulus(less_modulus(sum.fetch()))); }
  WARPSIDE_INLINE static void canonicalize(Limbs& element) { element.put(less_modulus(element.fetch())); }
  WARPSIDE_INLINE static bool any(Word mask) { return any_in_warp(mask != 0); }
  WARPSIDE_INLINE static uint64_t nanoseconds() { return ptx::nanoseconds(); }

 private:
  static_assert(
      [] {
        if constexpr (Fixed<Field>) return Field::kWords < kLimbs || Field::kModulus.back() < kTopWordLimit;
        return true;
      }(),
      "a Sum must fit the limbs");

  // a - p, unless that is negative.
  WARPSIDE_INLINE static Words<kLimbs> less_modulus(const Words<kLimbs>& a) {
    Words<kLimbs> less = a;
    ct::blend(less, subtract_from(less, Reduction::template multiple<1>()), a);
    return less;
  }
};

// Keeps every Fp and every Sum in [0, p), as common/fp2.h asks.
template <class B>
struct Canonical : B {
  using Limbs = typename B::Limbs;

  WARPSIDE_INLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    B::multiply(out, a, b);
    B::canonicalize(out);
  }

  WARPSIDE_INLINE static void square(Limbs& out, const Limbs& a) {
    B::square(out, a);
    B::canonicalize(out);
  }

  WARPSIDE_INLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    B::add(out, a, b);
    B::canonicalize(out);
  }

  WARPSIDE_INLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    B::subtract(out, a, b);
    B::canonicalize(out);
  }

  WARPSIDE_INLINE static void reduce(Limbs& /*sum*/) {}
  WARPSIDE_INLINE static void canonicalize(Limbs& /*element*/) {}
};

}  // namespace ptx

template <class Field>
using GpuInteger = ptx::ForActions<ptx::Integer, Field>;
template <class Field>
using GpuIntegerForChains = ptx::InMemory<ptx::Canonical<ptx::Integer<Field, ptx::LocalLimbs>>>;

}  // namespace warpside
