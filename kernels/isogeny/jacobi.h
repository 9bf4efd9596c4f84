// The quadratic character by the binary algorithm for Jacobi symbols, with a fixed number of steps.
// It multiplies nothing, and beats Euler's criterion by more the larger the field is.
#pragma once

#include <array>

#include "kernels/common/fp.h"

namespace warpside {

// Zero counts as a square. R is a square, so the representative of x has the character of x.
template <class B>
WARPSIDE_OUTLINE ct::Mask<typename B::Word> is_square(const Fp<B>& x) {
  using F = Fp<B>;
  using Word = typename F::Word;
  // A borrow is the top bit of a lane, so limbs leave it free.
  constexpr int kBits = kLaneBits<Word> - 1;
  constexpr int kLimbs = F::Field::kBits / kBits + 1;
  constexpr uint64_t kLimbMask = (uint64_t{1} << kBits) - 1;
  // No registers hold the widest field, and so unrolling would gain nothing there.
  const auto for_each_limb = [](auto body) WARPSIDE_INLINE_LAMBDA {
    for_each_index<F::Field::kWords <= 64>(0, kLimbs, body);
  };

  const Modulus& p = modulus_of<typename F::Field>();
  const auto n = x.representative();
  std::array<Word, kLimbs> a;
  std::array<Word, kLimbs> b;
  for_each_limb([&](int i) WARPSIDE_INLINE_LAMBDA {
    a[i] = limb_of<Word, kBits, 32>(n, i);
    b[i] = broadcast<Word>(limb_of<uint64_t, kBits, 32>(p.words, i));
  });

  // The answer is (a / b), negated if bit 1 of `flips` is set, and b is odd. Each step takes a bit
  // off a or b, until a = 0 and b = 1. For x = 0, b stays p and the flips cancel in pairs.
  Word flips{};
  WARPSIDE_ROLLED
  for (int step = 2 * p.bits; step > 0; step--) {
    // If a is odd, it becomes |a - b|, and b the smaller of the two.
    const Word odd = ct::has_bit(a[0], 0).bits;
    std::array<Word, kLimbs> difference;
    std::array<Word, kLimbs> negated;
    Word borrow{};
    Word negated_borrow{};
    for_each_limb([&](int i) WARPSIDE_INLINE_LAMBDA {
      const Word limb = a[i] - (b[i] & odd);
      difference[i] = limb - borrow;
      negated[i] = Word{} - limb - negated_borrow;
      borrow = difference[i] >> kBits;
      negated_borrow = negated[i] >> kBits;
    });
    const Word swaps = ct::has_bit(borrow, 0).bits;
    flips ^= swaps & a[0] & b[0];  // Reciprocity: both are 3 mod 4.
    ct::blend(b, swaps, a);
    ct::blend(difference, swaps, negated);

    for_each_limb([&](int i) WARPSIDE_INLINE_LAMBDA {
      const Word from_above = i + 1 < kLimbs ? difference[i + 1] << kBits : Word{};
      a[i] = ((difference[i] & kLimbMask) | from_above) >> 1;
    });
    flips ^= b[0] ^ (b[0] >> 1);  // 2 is not a square if b is 3 or 5 mod 8.
  }
  return ~ct::has_bit(flips, 1);
}

}  // namespace warpside
