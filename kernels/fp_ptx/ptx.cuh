// F_p with one lane to a GPU thread, on 32-bit limbs, with PTX carry chains. See kernels/common/fp.h.
// Every Fp and every Sum lies in [0, p). Requires 2p < R.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>

#include "kernels/common/costs.h"
#include "kernels/common/ct.h"
#include "kernels/common/radix.h"
#include "kernels/fp_ptx/carry.cuh"
#include "kernels/fp_ptx/thread.cuh"

namespace warpside {

template <class FieldT>
class Ptx {
 public:
  using Field = FieldT;
  using Word = uint32_t;
  static constexpr int kLimbBits = 32;
  static constexpr int kLimbs = 2 * (Field::kBits / 64 + 1);
  using Registers = ptx::Registers<Word, kLimbs>;
  using Limbs = ptx::LocalLimbs<Word, kLimbs>;
  static constexpr int kDotTerms = 1;
  static constexpr int kScratchBytes = ptx::kScratchBytes;
  static constexpr OperationCosts kCosts = OperationCosts::without_dot(0.8, 1.6 / kLimbs);

  WARPSIDE_OUTLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    const Registers factor = a.fetch();
    Accumulator t;
    add_rows<0, kLimbs, false>(t, factor, b);
    out.put(t.finish());
  }

  // With a cut into chunks a_c of weight w_c, a^2 is the sum of a_c w_c * (a_c w_c + 2 * the chunks
  // above it), so the rows of each chunk skip the limbs below it.
  WARPSIDE_OUTLINE static void square(Limbs& out, const Limbs& a) {
    Registers factor = a.fetch();
    WARPSIDE_UNROLL
    for (int j = kLimbs - 1; j > 0; j--) factor[j] = __funnelshift_l(factor[j - 1], factor[j], 1);
    Accumulator t;
    add_square_rows<0>(t, factor, a);
    out.put(t.finish());
  }

  WARPSIDE_OUTLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    out.put(below_modulus(add_limbs(a.fetch(), b.fetch())));
  }

  WARPSIDE_OUTLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    const Registers difference = subtract_limbs(a.fetch(), b.fetch());
    const Word borrowed = ptx::borrow_mask();
    Registers correction = modulus();
    WARPSIDE_UNROLL
    for (int j = 0; j < kLimbs; j++) correction[j] &= borrowed;
    out.put(add_limbs(difference, correction));
  }

  WARPSIDE_INLINE static void reduce(Limbs& /*sum*/) {}
  WARPSIDE_INLINE static void canonicalize(Limbs& /*element*/) {}
  WARPSIDE_INLINE static bool any(Word mask) { return ptx::any_in_warp(mask != 0); }

 private:
  // Beyond this size an unrolled multiplier would overflow the instruction cache, so rows run in a loop.
  static constexpr bool kUnrolled = kLimbs <= 16;
  static constexpr int kSquareChunk = kUnrolled ? 2 : 2 * ((kLimbs + 7) / 8);

  WARPSIDE_INLINE static Registers as_registers(const std::array<uint64_t, kLimbs>& limbs) {
    Registers words;
    WARPSIDE_UNROLL
    for (int j = 0; j < kLimbs; j++) words[j] = static_cast<Word>(limbs[j]);
    return words;
  }

  WARPSIDE_INLINE static Registers modulus() {
    constexpr auto kModulus = modulus_limbs<Field, kLimbBits, kLimbs>();
    return as_registers(kModulus);
  }

  // The running sum of a product, as even + odd. A 64-bit product spans two limbs, so those that
  // start at even limbs go to one array and those at odd limbs to the other: within an array they
  // do not overlap, and one carry chain adds them all.
  class Accumulator {
   public:
    // Adds v[From..) * scalar at limb `row`, 0 or 1, and then the multiple of p that clears that limb.
    // The sum stays below 2^32 * (v + p). Unless Overflows, v + p must be below R.
    template <int From, bool Overflows>
    WARPSIDE_INLINE void add_row(int row, const Registers& v, Word scalar) {
      Half& aligned = row == 0 ? even_ : odd_;
      Half& straddling = row == 0 ? odd_ : even_;
      chain<From, false, true>(aligned, row, v, scalar);
      // Its last product falls on two limbs that hold only a few carries, and fits them.
      chain<From + 1, false, false>(straddling, row, v, scalar);
      aligned[row] = ptx::add_first(aligned[row], straddling[row]);
      constexpr auto kMinusInverse = static_cast<Word>(minus_inverse<Field>());
      constexpr auto kReducer = reducer_limbs<Field, kLimbBits, kLimbs>();
      const Word q = aligned[row] * kMinusInverse;
      constexpr int kZeros = zero_limbs<Field>(kLimbBits);
      // That carry passes through the limbs that this row skips.
      WARPSIDE_UNROLL
      for (int j = 1; j < (kZeros | 1); j++) straddling[row + j] = ptx::add_next(straddling[row + j], 0);
      chain<kZeros | 1, true, Overflows>(straddling, row, as_registers(kReducer), q);
      chain<kZeros + kZeros % 2, false, true>(aligned, row, as_registers(kReducer), q);
    }

    // Drops the two limbs that the last two rows cleared.
    WARPSIDE_INLINE void shift() {
      WARPSIDE_UNROLL
      for (int j = 0; j < kSize; j++) {
        even_[j] = j + 2 < kSize ? even_[j + 2] : 0;
        odd_[j] = j + 2 < kSize ? odd_[j + 2] : 0;
      }
    }

    // Moves the whole sum into one array.
    WARPSIDE_INLINE void merge() {
      even_[0] = ptx::add_first(even_[0], odd_[0]);
      WARPSIDE_UNROLL
      for (int j = 1; j <= kLimbs; j++) even_[j] = ptx::add_next(even_[j], odd_[j]);
      odd_ = {};
    }

    // Requires a sum below 2p.
    [[nodiscard]] WARPSIDE_INLINE Registers finish() const { return below_modulus(add_limbs(even_, odd_)); }

   private:
    static constexpr int kSize = kLimbs + 3;
    using Half = std::array<Word, kSize>;

    // Adds v[j] * scalar at limb row + j, for j = First, First + 2, ... The limb that takes the
    // last carry holds only such carries so far, and cannot overflow.
    template <int First, bool CarryIn, bool CarryOut>
    WARPSIDE_INLINE static void chain(Half& t, int row, const Registers& v, Word scalar) {
      WARPSIDE_UNROLL
      for (int j = First; j < kLimbs; j += 2) {
        if (j == First && !CarryIn) {
          ptx::multiply_add_first(t[row + j], t[row + j + 1], v[j], scalar);
        } else {
          ptx::multiply_add_next(t[row + j], t[row + j + 1], v[j], scalar);
        }
      }
      Word& top = t[row + kLimbs + First % 2];
      if (CarryOut) top = ptx::add_last(top, 0);
    }

    Half even_{};
    Half odd_{};
  };

  // Adds v[From..) times each of scalars[From..To), and reduces by as many limbs.
  template <int From, int To, bool Overflows>
  WARPSIDE_INLINE static void add_rows(Accumulator& t, const Registers& v, const Limbs& scalars) {
    // The accumulator shifts by renaming registers, which costs moves only once for each pass.
    constexpr int kRowsInPass = kUnrolled ? To - From : std::gcd(To - From, 8);
    WARPSIDE_ROLLED
    for (int first = From; first < To; first += kRowsInPass) {
      WARPSIDE_UNROLL
      for (int i = 0; i < kRowsInPass; i += 2) {
        t.template add_row<From, Overflows>(0, v, scalars[first + i]);
        t.template add_row<From, Overflows>(1, v, scalars[first + i + 1]);
        t.shift();
      }
      // With both arrays live from one pass to the next, the widest product would spill.
      if (kLimbs > 32 && !Overflows) t.merge();
    }
  }

  // The rows of the chunks from limb From on. On entry, `factor` holds 2a from that limb on.
  template <int From>
  WARPSIDE_INLINE static void add_square_rows(Accumulator& t, Registers& factor, const Limbs& a) {
    constexpr int kTo = From + kSquareChunk < kLimbs ? From + kSquareChunk : kLimbs;
    WARPSIDE_UNROLL
    for (int j = From; j < kTo; j++) factor[j] = a[j];
    if constexpr (kTo < kLimbs) factor[kTo] &= ~Word{1};  // That bit came from this chunk.
    add_rows<From, kTo, true>(t, factor, a);
    if constexpr (kTo < kLimbs) add_square_rows<kTo>(t, factor, a);
  }

  // a + b mod R.
  template <class Words>
  WARPSIDE_INLINE static Registers add_limbs(const Words& a, const Words& b) {
    Registers sum;
    sum[0] = ptx::add_first(a[0], b[0]);
    WARPSIDE_UNROLL
    for (int j = 1; j < kLimbs; j++) sum[j] = ptx::add_next(a[j], b[j]);
    return sum;
  }

  // a - b mod R, leaving the borrow in the flag.
  WARPSIDE_INLINE static Registers subtract_limbs(Registers a, Registers b) {
    a[0] = ptx::subtract_first(a[0], b[0]);
    WARPSIDE_UNROLL
    for (int j = 1; j < kLimbs; j++) a[j] = ptx::subtract_next(a[j], b[j]);
    return a;
  }

  // a mod p. Requires a < 2p.
  WARPSIDE_INLINE static Registers below_modulus(const Registers& a) {
    Registers result = subtract_limbs(a, modulus());
    ct::blend(result, ptx::borrow_mask(), a);
    return result;
  }
};

}  // namespace warpside
