// Multiples of points: by the small primes, and by scalars along ladders.
#pragma once

#include <bit>

#include "kernels/chain/elements.h"

namespace warpside {

template <class F>
concept HasLargePrimes = requires {
  F::Field::kLargePrimes;
};

template <class F>
inline constexpr int kPrimesOf = kChainPrimes;
template <HasLargePrimes F>
inline constexpr int kPrimesOf<F> = kChainPrimes + F::Field::kLargePrimes.size();

template <class F>
WARPSIDE_INLINE int prime_in(int index) {
  if constexpr (HasLargePrimes<F>) {
    constexpr auto kLarge = F::Field::kLargePrimes;  // A GPU cannot refer to the host's.
    return chain_prime(index, kLarge);
  } else {
    return chain_prime(index);
  }
}

template <class F>
WARPSIDE_INLINE bool has_odd_prime(const DegreeExponents& exponents) {
  int sum = 0;
  for (int k = 1; k < kPrimesOf<F>; k++) sum += exponents[k];
  return sum > 0;
}

// P, Q and P - Q.
template <class F>
using Basis = std::array<Point<F>, 3>;

// A curve on which points are multiplied. Before the first isogeny, there is enough of that to repay an
// inversion.
template <class F>
struct Domain : Curve<F> {
  bool is_affine;  // e is 1

  // A curve with e = 0 gets a = 0, and so stays singular.
  WARPSIDE_OUTLINE static Domain affine(const Curve<F>& curve) {
    const F a = curve.a * inverse(curve.e);
    return {Curve<F>::from_edwards(a, F(a - whole<F>(1))), true};
  }

  [[nodiscard]] WARPSIDE_INLINE typename F::Mask is_singular() const {
    return this->a.is_zero() | this->d.is_zero();
  }

  [[nodiscard]] WARPSIDE_INLINE Point<F> twice(const EdwardsPoint<F>& p) const {
    return is_affine ? warpside::twice<true>(*this, p) : warpside::twice(*this, p);
  }
};

// [s]P, by Montgomery's ladder. bit_of_s(i) gives a mask.
template <class F, class Bit>
WARPSIDE_OUTLINE Point<F> ladder(const Domain<F>& curve, const Point<F>& p, int bits, Bit bit_of_s) {
  Point<F> low{F::encoded_one(), F::zero()};
  Point<F> high = p;
  WARPSIDE_ROLLED
  for (int i = bits - 1; i >= 0; i--) {
    const auto is_set = bit_of_s(i);
    swap_if(is_set, low, high);
    high = add(edwards(low), edwards(high), p);
    low = curve.twice(edwards(low));
    swap_if(is_set, low, high);
  }
  return low;
}

// Multiplies by 4 or by one of the field's primes, `times` times.
// If the order of P lacks that factor, the result may be (0 : 0).
template <class F>
WARPSIDE_OUTLINE void multiply_by(const Domain<F>& curve, Point<F>& p, int factor, int times = 1) {
  WARPSIDE_ROLLED
  for (int i = 0; i < times; i++) {
    if constexpr (HasLargePrimes<F>) {
      if (factor > 7) {
        const auto bit_of_factor = [&](int bit) {
          return ct::has_bit(broadcast<typename F::Word>(factor), bit);
        };
        p = ladder(curve, p, std::bit_width(static_cast<unsigned>(factor)), bit_of_factor);
        continue;
      }
    }
    const EdwardsPoint<F> one = edwards(p);
    const Point<F> doubled = curve.twice(one);
    if (factor == 2) {
      p = doubled;
      continue;
    }
    const EdwardsPoint<F> two = edwards(doubled);
    const Point<F> next = factor == 4 ? curve.twice(two) : add(two, one, p);
    p = factor <= 4 ? next : add(edwards(next), two, p);
    if (factor == 7) p = add(edwards(p), two, next);
  }
}

// By the product of the primes to these exponents. The odd ones go first, which keeps (0, 0) from
// becoming a difference.
template <class F, class Exponent>
WARPSIDE_INLINE void multiply_by_powers(const Domain<F>& curve, Point<F>& p, Exponent exponent) {
  WARPSIDE_ROLLED
  for (int k = kPrimesOf<F> - 1; k >= 0; k--) multiply_by(curve, p, prime_in<F>(k), exponent(k));
}

template <class F>
WARPSIDE_INLINE typename F::Mask scalar_bit(const Jobs<F>& jobs, int scalar, int bit) {
  return ct::has_bit(jobs.gather([&](const ChainJob& job) { return job.scalars[scalar][bit / 32]; }),
                     bit % 32);
}

// P + [s]Q, from the lowest bit up: Faz-Hernandez, Lopez, Ochoa-Jimenez and Rodriguez-Henriquez (2017).
template <class F>
WARPSIDE_OUTLINE Point<F> three_point_ladder(const Domain<F>& curve, const Basis<F>& basis,
                                             const Jobs<F>& jobs, int scalar, int bits) {
  // Before bit i, these are P + [s mod 2^i]Q and its difference from [2^i]Q, exchanged if `swapped`.
  Point<F> sum = basis[0];
  Point<F> difference = basis[2];
  EdwardsPoint<F> power = edwards(basis[1]);
  auto swapped = F::Mask::none();
  WARPSIDE_ROLLED
  for (int i = 0; i < bits; i++) {
    const auto is_clear = ~scalar_bit<F>(jobs, scalar, i);
    swap_if(swapped ^ is_clear, sum, difference);
    swapped = is_clear;
    sum = add(edwards(sum), power, difference);
    power = edwards(curve.twice(power));
  }
  sum.assign_if(swapped, difference);
  return sum;
}

}  // namespace warpside
