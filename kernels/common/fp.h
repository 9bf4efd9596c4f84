// Elements of F_p, in lanes, over the primitives of a back end B:
//
//   Field, Word, Limbs, kLimbBits, kLimbs   An element is x * R mod p, with R = 2^(kLimbBits * kLimbs)
//                                           unless the back end has a kRadixBits of its own.
//   Constants                               What it derives from a Modulus. See field.h.
//   multiply, square                        Sum operands, Fp result. The result may be an operand.
//   dot, kDotTerms                          Sums up to kDotTerms products of Fp operands and reduces
//                                           once. A back end whose kDotTerms is 1 needs no dot.
//   add, subtract                           Fp operands, and a Sum result apart from them.
//   reduce                                  Brings a Sum into the range of an Fp.
//   canonicalize                            Brings an Fp into [0, p).
//   any                                     A vote across all lanes that run in step.
//   kScratchBytes, kCosts                   The stack that square-root Velu may use, and what sizes it.
//   nanoseconds                             Optional: a clock, by which long work pauses. See pieces.h.
//
// Each back end states the ranges of its Fp and Sum. One with spare bits leaves sums unreduced; the
// two types let the compiler check that no formula needs more.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/attributes.h"
#include "kernels/common/ct.h"
#include "kernels/common/field.h"
#include "kernels/common/lanes.h"
#include "kernels/common/radix.h"

namespace warpside {

// log2 of R. It is even.
template <class B>
inline constexpr int kRadixBits = [] {
  if constexpr (requires { B::kRadixBits; }) {
    return B::kRadixBits;
  } else {
    return B::kLimbBits * B::kLimbs;
  }
}();

// The sum or difference of two elements. It can be multiplied, or reduced to an Fp.
template <class B>
struct Sum {
  typename B::Limbs limbs;
};

template <class B>
struct Fp : Sum<B> {
  using Backend = B;
  using Field = typename B::Field;
  using Word = typename B::Word;
  using Mask = ct::Mask<Word>;
  using Sum = warpside::Sum<B>;
  // An integer in each lane, in little-endian words of 32 bits.
  using Integer = std::array<Word, Field::kWords>;

  Fp() = default;
  WARPSIDE_INLINE explicit Fp(const Sum& sum) : Sum(sum) { B::reduce(this->limbs); }

  WARPSIDE_INLINE static Fp zero() { return Fp{}; }

  // The element n / R, for n < p. Curves and points are projective, so the factor cancels, and
  // nothing is ever converted to or from Montgomery form.
  WARPSIDE_OUTLINE_ON_CPU static Fp from_representative(const Integer& n) {
    Fp x{};
    WARPSIDE_UNROLL
    for (int i = 0; i < B::kLimbs; i++) x.limbs[i] = limb_of<Word, B::kLimbBits, 32>(n, i);
    return x;
  }

  // The inverse of from_representative.
  [[nodiscard]] WARPSIDE_OUTLINE_ON_CPU Integer representative() const {
    auto limbs = this->limbs;
    B::canonicalize(limbs);
    Integer n;
    WARPSIDE_UNROLL
    for (int i = 0; i < Field::kWords; i++) n[i] = limb_of<Word, 32, B::kLimbBits>(limbs, i);
    return n;
  }

  // The element that 1 is encoded as in a public key, 2^(8 * bytes) mod p.
  WARPSIDE_OUTLINE static Fp encoded_one() {
    const Modulus& p = modulus_of<Field>();
    Integer n;
    WARPSIDE_UNROLL
    for (int i = 0; i < Field::kWords; i++) n[i] = broadcast<Word>(p.encoded_one[i]);
    return from_representative(n);
  }

  // Reads word i of each lane's representative with read(item, i).
  template <class Item, class Read>
  WARPSIDE_OUTLINE static Fp load(const Pack<Word, Item>& pack, Read read) {
    Integer n;
    for (int i = 0; i < Field::kWords; i++) n[i] = pack.gather([&](Item& item) { return read(item, i); });
    return from_representative(n);
  }

  // Writes word i of each lane's representative with write(item, i, word).
  template <class Item, class Write>
  WARPSIDE_OUTLINE void store(const Pack<Word, Item>& pack, Write write) const {
    const Integer n = representative();
    for (int i = 0; i < Field::kWords; i++) {
      pack.scatter(n[i], [&](Item& item, uint32_t word) { write(item, i, word); });
    }
  }

  [[nodiscard]] WARPSIDE_OUTLINE Mask is_zero() const {
    auto limbs = this->limbs;
    B::canonicalize(limbs);
    Word bits{};
    WARPSIDE_UNROLL
    for (int i = 0; i < B::kLimbs; i++) bits |= limbs[i];
    return ct::is_zero(bits);
  }

  // Whether `mask`, which must be public, is set in any lane that runs in step with this one.
  WARPSIDE_INLINE static bool any_vartime(Mask mask) { return B::any(mask.bits); }

  WARPSIDE_INLINE Fp& operator*=(const Sum& factor) {
    B::multiply(this->limbs, this->limbs, factor.limbs);
    return *this;
  }

  WARPSIDE_INLINE void square_in_place() { B::square(this->limbs, this->limbs); }

  // Takes the value of `other` in the lanes of `mask`.
  WARPSIDE_INLINE void assign_if(Mask mask, const Fp& other) {
    using ct::blend;  // Limbs that stay in memory have their own.
    blend(this->limbs, mask.bits, other.limbs);
  }
};

template <class B>
WARPSIDE_INLINE Sum<B> operator+(const Fp<B>& a, const Fp<B>& b) {
  Sum<B> sum;
  B::add(sum.limbs, a.limbs, b.limbs);
  return sum;
}

template <class B>
WARPSIDE_INLINE Sum<B> operator-(const Fp<B>& a, const Fp<B>& b) {
  Sum<B> difference;
  B::subtract(difference.limbs, a.limbs, b.limbs);
  return difference;
}

template <class B>
WARPSIDE_INLINE Fp<B> operator*(const Sum<B>& a, const Sum<B>& b) {
  Fp<B> product;
  B::multiply(product.limbs, a.limbs, b.limbs);
  return product;
}

template <class B>
WARPSIDE_INLINE Fp<B> square(const Sum<B>& a) {
  Fp<B> product;
  B::square(product.limbs, a.limbs);
  return product;
}

// The sum of a[i] * b[i * stride] over i < count. Requires count > 0. Elements is a pointer to Fp<B>, or
// acts like one.
template <class B, class Elements>
WARPSIDE_OUTLINE Fp<B> sum_of_products(Elements a, Elements b, int stride, int count) {
  const auto part = [&](int first) {
    Fp<B> sum;
    if constexpr (B::kDotTerms == 1) {
      B::multiply(sum.limbs, a[first].limbs, b[first * stride].limbs);
    } else {
      B::dot(sum.limbs, a + first, b + first * stride, stride, smaller(count - first, B::kDotTerms));
    }
    return sum;
  };
  Fp<B> sum = part(0);
  for (int first = B::kDotTerms; first < count; first += B::kDotTerms) sum = Fp<B>(sum + part(first));
  return sum;
}

template <class B>
WARPSIDE_INLINE Fp<B> dot(const Fp<B>* a, const Fp<B>* b, int stride, int count) {
  return sum_of_products<B>(a, b, stride, count);
}

template <class B>
WARPSIDE_INLINE Fp<B> select(ct::Mask<typename B::Word> mask, const Fp<B>& set, const Fp<B>& clear) {
  Fp<B> chosen = clear;
  chosen.assign_if(mask, set);
  return chosen;
}

}  // namespace warpside
