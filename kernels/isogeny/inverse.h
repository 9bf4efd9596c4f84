// Inverses by Fermat's theorem, for p = 3 mod 4. The exponent is public.
#pragma once

#include <array>

#include "kernels/common/fp.h"

namespace warpside {

// x^((p - 3) / 4), by sliding windows.
template <class F>
WARPSIDE_OUTLINE F quarter_power(const F& x) {
  constexpr int kWindow = 4;
  const Modulus& p = modulus_of<typename F::Field>();
  const auto bit = [&](int i) { return static_cast<int>(p.words[(i + 2) / 32] >> ((i + 2) % 32)) & 1; };

  std::array<F, 1 << (kWindow - 1)> odd_powers;
  F power = square(x);
  odd_powers[0] = x;
  WARPSIDE_ROLLED
  for (size_t i = 1; i < odd_powers.size(); i++) odd_powers[i] = odd_powers[i - 1] * power;

  const int top = p.bits - 3;
  for (int high = top; high >= 0;) {
    int low = bit(high) != 0 ? larger(high - kWindow + 1, 0) : high;
    while (low < high && bit(low) == 0) low++;
    int window = 0;
    for (int i = high; i >= low; i--) window = 2 * window + bit(i);
    if (high == top) {
      power = odd_powers[window / 2];
    } else {
      for (int i = high; i >= low; i--) power.square_in_place();
      if (window != 0) power *= odd_powers[window / 2];
    }
    high = low - 1;
  }
  return power;
}

// 1 / x, and 0 for 0.
template <class B>
WARPSIDE_INLINE Fp<B> inverse(const Fp<B>& x) {
  return square(square(quarter_power(x))) * x;
}

}  // namespace warpside
