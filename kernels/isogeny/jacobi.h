// The quadratic character as a Jacobi symbol, by the division steps of Bernstein and Yang, "Fast
// constant-time gcd computation and modular inversion" (2019). The symbol follows those steps as in Hamburg,
// "Computing the Jacobi symbol using Bernstein-Yang" (2021).
//
// From (delta, f, g) = (1/2, p, x), with f always odd, a step gives
//
//   (1 - delta, g, (g - f) / 2)             if delta > 0 and g is odd: a swap,
//   (1 + delta, f, (g + (g mod 2) f) / 2)   otherwise.
//
// It ends at g = 0 and f = +-1, where the symbol (g / |f|) is 1. On the way, a halving negates the symbol if
// f is 3 or 5 mod 8. By reciprocity, a swap negates it if g and -f are both 3 mod 4, and again if it turns a
// positive f into a negative one.
#pragma once

#include <array>
#include <type_traits>

#include "kernels/common/fp.h"

namespace warpside {

// Steps read only the low bits of f and g, so a batch of them runs on single words and leaves a matrix, which
// then takes the whole of f and g through the same steps. Every Word here is signed, in two's complement.
template <class Word>
class DivisionSteps {
 public:
  // Each step uses up one of the 32 low bits that a word holds, and the last step needs three.
  static constexpr int kBatch = 30;

  // The steps that reach g = 0 from any 0 <= g <= f <= 2^bits, rounded up to batches. The bound is proved in
  // Bernstein et al., "Accelerating and verifying constant-time modular inversion" (2026).
  WARPSIDE_INLINE static constexpr int batches_for(int bits) { return 9437 * bits / 4096 / kBatch + 1; }

  // f and g are in limbs of kBatch bits, of which the last has the sign.
  template <size_t Limbs>
  WARPSIDE_INLINE void take_batch(std::array<Word, Limbs>& f, std::array<Word, Limbs>& g) {
    const auto [to_f, to_g] = matrix_for(f[0] + (f[1] << kBatch), g[0] + (g[1] << kBatch));
    Wide new_f = carry_of(to_f.times(f[0], g[0]));
    Wide new_g = carry_of(to_g.times(f[0], g[0]));
    WARPSIDE_ROLLED
    for (size_t i = 1; i < Limbs; i++) {
      new_f += to_f.times(f[i], g[i]);
      new_g += to_g.times(f[i], g[i]);
      f[i - 1] = static_cast<Word>(new_f) & kLimbMask;
      g[i - 1] = static_cast<Word>(new_g) & kLimbMask;
      new_f = carry_of(new_f);
      new_g = carry_of(new_g);
    }
    f[Limbs - 1] = static_cast<Word>(new_f);
    g[Limbs - 1] = static_cast<Word>(new_g);
    sign_changes_ += (sign_changes_ ^ sign_of(f[Limbs - 1])) & 1;
  }

  // Whether the steps so far have negated the symbol. Of the changes in the sign of f, the first and every
  // second one after it were to negative.
  [[nodiscard]] WARPSIDE_INLINE ct::Mask<Word> is_negated() const {
    return ct::has_bit<Word>(flips_ ^ (sign_changes_ + 1), 1);
  }

 private:
  using Wide = std::conditional_t<kLanes<Word> == 1, uint64_t, Word>;
  static constexpr uint32_t kLimbMask = (1U << kBatch) - 1;

  // u f + v g, with |u| + |v| <= 2^kBatch.
  struct Row {
    Word u;
    Word v;

    [[nodiscard]] WARPSIDE_INLINE Wide times(Word f, Word g) const {
      return widen(u) * widen(f) + widen(v) * widen(g);
    }
  };

  WARPSIDE_INLINE static Word sign_of(Word word) { return word >> (kLaneBits<Word> - 1); }

  WARPSIDE_INLINE static Wide widen(Word word) {
    if constexpr (kLaneBits<Word> == 32) {
      return static_cast<Wide>(static_cast<int32_t>(word));
    } else {
      return word;
    }
  }

  // Divides by 2^kBatch, rounding down.
  WARPSIDE_INLINE static Wide carry_of(Wide sum) {
    constexpr uint64_t kSign = uint64_t{1} << 63;
    return ((sum + kSign) >> kBatch) - (kSign >> kBatch);
  }

  // The rows that give 2^kBatch times the new f and g.
  //
  // The low bits do not show the sign of f, so v stands in for it. See the row (u, v) of f as a vector in the
  // plane. The determinant stays positive, so each swap turns that vector the same way, by less than half a
  // turn. Both f and v change sign once in every half turn, and f does so first; zero counts as positive. So
  // f changes sign as often as v or once more, and its sign after the batch tells which.
  WARPSIDE_INLINE std::array<Row, 2> matrix_for(Word f, Word g) {
    Row to_f{broadcast<Word>(1), Word{}};
    Row to_g{Word{}, broadcast<Word>(1)};
    WARPSIDE_ROLLED
    for (int step = 0; step < kBatch; step++) {
      const Word odd = ct::has_bit(g, 0).bits;
      const Word positive = ct::has_bit(minus_delta_, kLaneBits<Word> - 1).bits;
      const Word swaps = odd & positive;
      const auto combine = [&](Word& of_f, Word& of_g) WARPSIDE_INLINE_LAMBDA {
        of_g += ((of_f ^ positive) - positive) & odd;
        of_f += of_g & swaps;
      };
      const Word old_v = to_f.v;
      flips_ ^= swaps & g & ~f;
      minus_delta_ = (minus_delta_ ^ swaps) - 1;
      combine(f, g);
      combine(to_f.u, to_g.u);
      combine(to_f.v, to_g.v);
      g >>= 1;
      to_f = {to_f.u << 1, to_f.v << 1};
      flips_ ^= f ^ (f >> 1);
      sign_changes_ += sign_of(old_v ^ to_f.v);
    }
    return {to_f, to_g};
  }

  Word minus_delta_ = ~Word{};  // -delta - 1/2, which is negative exactly if delta is positive
  Word flips_{};                // Bit 1 is the parity of the negations that low bits show.
  Word sign_changes_{};         // how often f has changed its sign
};

// Zero counts as a square: f then stays p, and the halvings of a batch cancel in pairs. R is a square, so the
// representative of x has the character of x.
template <class B>
WARPSIDE_OUTLINE ct::Mask<typename B::Word> is_square(const Fp<B>& x) {
  using Word = typename B::Word;
  using Steps = DivisionSteps<Word>;
  constexpr int kLimbs = larger(B::Field::kBits / Steps::kBatch + 1, 2);

  const Modulus& p = modulus_of<typename B::Field>();
  const auto n = x.representative();
  std::array<Word, kLimbs> f;
  std::array<Word, kLimbs> g;
  WARPSIDE_ROLLED
  for (int i = 0; i < kLimbs; i++) {
    f[i] = broadcast<Word>(limb_of<uint64_t, Steps::kBatch, 32>(p.words, i));
    g[i] = limb_of<Word, Steps::kBatch, 32>(n, i);
  }

  Steps steps;
  WARPSIDE_ROLLED
  for (int left = Steps::batches_for(p.bits); left > 0; left--) steps.take_batch(f, g);
  return ~steps.is_negated();
}

}  // namespace warpside
