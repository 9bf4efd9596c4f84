// F_p in one lane, on 64-bit limbs, in standard C++ with a 128-bit product. See kernels/common/fp.h.
// Every Fp and every Sum lies in [0, p). Requires 2p < R.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/common/costs.h"
#include "kernels/common/ct.h"
#include "kernels/common/radix.h"

namespace warpside {

template <class FieldT>
class Portable {
 public:
  using Field = FieldT;
  using Word = uint64_t;
  static constexpr int kLimbBits = 64;
  static constexpr int kLimbs = Field::kBits / kLimbBits + 1;
  using Limbs = std::array<Word, kLimbs>;
  static constexpr int kDotTerms = 1;
  static constexpr int kScratchBytes = 1 << 20;
  static constexpr OperationCosts kCosts = OperationCosts::without_dot(0.85, 1.0 / kLimbs);

  WARPSIDE_OUTLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    Product t;
    std::fill_n(t.begin(), kLimbs, 0);
    WARPSIDE_ROLLED
    for (int i = 0; i < kLimbs; i++) t[kLimbs + i] = add_row(&t[i], a, b[i]);
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE static void square(Limbs& out, const Limbs& a) {
    Product t{};
    WARPSIDE_UNROLL
    for (int i = 0; i < kLimbs - 1; i++) t[kLimbs + i] = add_row(&t[i], a, a[i], i + 1);
    Wide carry = 0;
    WARPSIDE_UNROLL
    for (int k = 0; k < 2 * kLimbs; k++) {
      const Wide diagonal = Wide{a[k / 2]} * a[k / 2];
      carry += Wide{t[k]} + t[k] + static_cast<Word>(diagonal >> (64 * (k % 2)));
      t[k] = static_cast<Word>(carry);
      carry >>= 64;
    }
    montgomery(out, t);
  }

  WARPSIDE_OUTLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    Limbs sum;
    add_limbs(sum, a, b, ~Word{0});
    subtract(out, sum, kModulus);
  }

  // Also correct for a < 2p and b = p.
  WARPSIDE_OUTLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    Limbs difference;
    Word borrow = 0;
    WARPSIDE_UNROLL
    for (int i = 0; i < kLimbs; i++) {
      const Wide limb = Wide{a[i]} - b[i] - borrow;
      difference[i] = static_cast<Word>(limb);
      borrow = static_cast<Word>(limb >> 64) & 1;
    }
    add_limbs(out, difference, kModulus, ct::has_bit(borrow, 0).bits);
  }

  WARPSIDE_INLINE static void assign_if(Limbs& out, Word mask, const Limbs& other) {
    ct::blend(out, mask, other);
  }
  WARPSIDE_INLINE static void reduce(Limbs& /*sum*/) {}
  WARPSIDE_INLINE static void canonicalize(Limbs& /*element*/) {}
  WARPSIDE_INLINE static bool any(Word mask) { return mask != 0; }

 private:
  __extension__ using Wide = unsigned __int128;
  using Product = std::array<Word, 2 * kLimbs>;

  static constexpr Limbs kModulus = modulus_limbs<Field, kLimbBits, kLimbs>();
  static constexpr Word kMinusInverse = minus_inverse<Field>();

  // t[from..kLimbs) += a[from..) * b. Returns the limb carried out.
  WARPSIDE_INLINE static Word add_row(Word* t, const Limbs& a, Word b, int from = 0) {
    Word carry = 0;
    WARPSIDE_UNROLL
    for (int j = from; j < kLimbs; j++) {
      const Wide sum = Wide{a[j]} * b + t[j] + carry;
      t[j] = static_cast<Word>(sum);
      carry = static_cast<Word>(sum >> 64);
    }
    return carry;
  }

  // out = t / R mod p. Requires t < R * p.
  WARPSIDE_INLINE static void montgomery(Limbs& out, Product& t) {
    Limbs carries;
    WARPSIDE_ROLLED
    for (int i = 0; i < kLimbs; i++) carries[i] = add_row(&t[i], kModulus, t[i] * kMinusInverse);
    Limbs high;
    std::copy_n(&t[kLimbs], kLimbs, high.begin());
    add(out, high, carries);
  }

  // out = a + (b & mask) mod R.
  WARPSIDE_INLINE static void add_limbs(Limbs& out, const Limbs& a, const Limbs& b, Word mask) {
    Wide carry = 0;
    WARPSIDE_UNROLL
    for (int i = 0; i < kLimbs; i++) {
      carry += Wide{a[i]} + (b[i] & mask);
      out[i] = static_cast<Word>(carry);
      carry >>= 64;
    }
  }
};

}  // namespace warpside
