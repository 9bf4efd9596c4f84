// Discrete logarithms of order 2^e or 3^e, by Pohlig and Hellman's method with windows, under a strategy:
// after Zanon, Simplicio, Pereira, Doliskani and Barreto, "Faster key compression" (2018).
//
// Elements stand for their classes modulo F_p*, a cyclic group of order p + 1 in which the conjugate is
// the inverse. So no pairing needs the easy part of its final exponentiation, nor any inversion.
// If the window does not divide e, the logarithm is found times the power of the prime that fills it up.
#pragma once

#include "kernels/chain/elements.h"
#include "kernels/isogeny/strategy.h"

namespace warpside {

// x^(m^times), where m is the torsion's prime. A square is 1S. A cube is two squares and two products in F_p:
//
//   (a + bi)^3 = a (a^2 - 3b^2) + b (3a^2 - b^2) i
template <class F>
WARPSIDE_OUTLINE void raise(F& x, Torsion torsion, int times = 1) {
  using Base = typename F::Base;
  WARPSIDE_ROLLED
  for (int i = 0; i < times; i++) {
    if (torsion == Torsion::kEven) {
      x.square_in_place();
      continue;
    }
    const Base aa = square(x.re);
    const Base bb = square(x.im);
    const Base gap(aa - bb);
    x.re *= gap - Base(bb + bb);
    x.im *= gap + Base(aa + aa);
  }
}

template <class F>
class Logarithms {
  using Base = typename F::Base;
  using Word = typename F::Word;

 public:
  WARPSIDE_INLINE Logarithms(const ChainPlan& plan, const uint32_t* tables, Torsion torsion)
      : plan_(plan.pairing_on(torsion)), powers_(tables + plan_.powers), torsion_(torsion) {
    for (int i = 0; i < plan_.window; i++) radix_ *= prime_of(torsion);
  }

  // The logarithm of an element whose order divides prime^window, to the base of the table's last row.
  // The digits are public: but for a square root of 1, they follow from the compressed basis.
  [[nodiscard]] WARPSIDE_OUTLINE Word digit_of(const F& x) const {
    const Base im = x.im * Base::encoded_one();
    // The one entry without a real part of 1 is i, of order 2. It is what remains if no other fits.
    Word digit = broadcast<Word>(radix_ / 2);
    auto unknown = F::Mask::all();
    for (int d = 0; 2 * d < radix_ && F::any_vartime(unknown); d++) {
      const Base product = x.re * from_words<Base>(entry(plan_.steps.size - 1, d) + F::Field::kWords);
      const auto is_plus = ct::declassify(Base(product + im).is_zero());
      const auto is_minus = ct::declassify(Base(product - im).is_zero());
      digit =
          ct::select(is_plus, broadcast<Word>(d), ct::select(is_minus, broadcast<Word>(radix_ - d), digit));
      unknown = unknown & ~(is_plus | is_minus);
    }
    return digit;
  }

  // Writes the logarithm of x to the LogDigits member(job). Requires that x has an order that divides
  // prime^e.
  template <class Member>
  WARPSIDE_OUTLINE void find(const F& x, const Jobs<F>& jobs, Member member) const {
    struct Node {
      F power;
      int windows;  // by which it has been raised
    };
    std::array<Node, kMaxImages + 1> stack;
    stack[0] = {x, 0};
    int top = 0;
    const auto descend = [&](int /*first*/, int middle, int end) {
      stack[top + 1] = {stack[top].power, stack[top].windows + end - middle};
      raise(stack[++top].power, torsion_, plan_.window * (end - middle));
    };
    const auto take = [&](int step) {
      jobs.scatter(digit_of(stack[top--].power), [&](ChainJob& job, uint32_t d) { member(job)[step] = d; });
      for (int k = 0; k <= top; k++) {
        const auto part = [&](int first) {
          return Base::load(jobs, [&](ChainJob& job, int i) {
            return entry(step + stack[k].windows, member(job)[step])[first + i];
          });
        };
        stack[k].power *= F(part(0), part(F::Field::kWords));
      }
    };
    traverse(plan_.steps.depths.data(), 0, plan_.steps.size, descend, take);
  }

 private:
  // The generator to the power -digit * prime^(window * row), less the padding.
  [[nodiscard]] WARPSIDE_INLINE const uint32_t* entry(int row, int digit) const {
    return powers_ + (row * radix_ + digit) * 2 * F::Field::kWords;
  }

  const PairingPlan& plan_;
  const uint32_t* powers_;
  Torsion torsion_;
  int radix_ = 1;  // prime^window, which every digit is below
};

}  // namespace warpside
