// Constants, inverses and square roots in F_p^2, and the way of its elements into and out of jobs.
//
// As in fp.h, an integer n is loaded as the element n / R. Where that factor would not cancel, `exact`
// takes it out.
#pragma once

#include "kernels/chain/job.h"
#include "kernels/common/fp2.h"
#include "kernels/common/radix.h"
#include "kernels/isogeny/curve.h"
#include "kernels/isogeny/inverse.h"
#include "kernels/isogeny/jacobi.h"

namespace warpside {

template <class F>
using Jobs = Pack<typename F::Word, ChainJob>;

// The same words in every lane.
template <class Base>
WARPSIDE_OUTLINE Base from_words(const uint32_t* words) {
  typename Base::Integer n;
  WARPSIDE_UNROLL
  for (int i = 0; i < Base::Field::kWords; i++) n[i] = broadcast<typename Base::Word>(words[i]);
  return Base::from_representative(n);
}

// The element R^Times * 2^Shift.
template <class Base, int Times, int Shift = 0>
WARPSIDE_OUTLINE Base constant() {
  using B = typename Base::Backend;
  constexpr auto kWords = kPowerOfTwo<typename B::Field, (Times + 1) * kRadixBits<B> + Shift>;
  const auto words = kWords;
  return from_words<Base>(words.data());
}

template <class F>
WARPSIDE_INLINE F exact(const F& loaded) {
  return loaded.times(constant<typename F::Base, 1>());
}

// re + im * i, for integers below 2^32.
template <class F>
WARPSIDE_OUTLINE F small(typename F::Word re, typename F::Word im) {
  return exact(F(F::Base::from_representative({re}), F::Base::from_representative({im})));
}

template <class F>
WARPSIDE_INLINE F whole(uint32_t n) {
  return small<F>(broadcast<typename F::Word>(n), typename F::Word{});
}

template <class F>
WARPSIDE_OUTLINE F negative(const F& x) {
  return F(F::zero() - x);
}

// 1 / x, and 0 for 0.
template <class B>
WARPSIDE_OUTLINE Fp2<B> inverse(const Fp2<B>& x) {
  return x.conjugate().times(inverse(x.norm()));
}

template <class B>
WARPSIDE_INLINE ct::Mask<typename B::Word> is_square(const Fp2<B>& x) {
  return is_square(x.norm());
}

// A root of a square w, the same on every back end. At no extra cost, it also inverts a nonzero `other`.
//
// If s^2 is the norm of w, and d = 2 (Re w + s), a root is r / 2 + i Im w / r where r^2 = d. If instead
// r^2 = -d, it is that times i.
template <class F>
WARPSIDE_OUTLINE F square_root(const F& w, typename F::Base& other) {
  using Base = typename F::Base;
  const Base scaled_norm = w.norm() * other;
  const Base inverse_root = quarter_power(scaled_norm * other);
  const Base s = inverse_root * scaled_norm;
  other = inverse_root * s;

  Base half_d(w.re + s);
  half_d.assign_if(half_d.is_zero(), Base(w.re - s));
  const Base d(half_d + half_d);
  const Base t = quarter_power(d);
  const Base r = t * d;
  const F root(r * constant<Base, 0, -1>(), w.im * t);
  return select(Base(square(r) - d).is_zero(), root, F(root.im, Base(Base::zero() - root.re)));
}

template <class F>
WARPSIDE_INLINE F square_root(const F& w) {
  auto one = constant<typename F::Base, 0>();
  return square_root(w, one);
}

template <class F>
WARPSIDE_INLINE Point<F> point_at(const Element& x) {
  return {{from_words<typename F::Base>(x[0].data()), from_words<typename F::Base>(x[1].data())},
          F::encoded_one()};
}

// The point whose abscissa is member(job).
template <class F, class Member>
WARPSIDE_OUTLINE Point<F> load_point(const Jobs<F>& jobs, Member member) {
  const auto part = [&](int k) {
    return F::Base::load(jobs, [&](ChainJob& job, int i) { return member(job)[k][i]; });
  };
  const auto is_identity =
      ct::has_bit(jobs.gather([&](ChainJob& job) { return member(job)[0][F::Field::kWords - 1]; }), 31);
  Point<F> p{{part(0), part(1)}, F::encoded_one()};
  p.assign_if(is_identity, {F::encoded_one(), F::zero()});
  return p;
}

// Writes each x / z to member(job, its index), with one inversion for all.
template <int Most, class F, class Member>
WARPSIDE_OUTLINE void store_points(const Jobs<F>& jobs, const Point<F>* points, int count, Member member) {
  const auto denominator = [&](int k) {
    return select(points[k].is_identity(), F::encoded_one(), points[k].z);
  };
  std::array<F, Most> before;  // the product of the earlier denominators
  F product = F::encoded_one();
  WARPSIDE_ROLLED
  for (int k = 0; k < count; k++) {
    before[k] = product;
    product *= denominator(k);
  }
  product = inverse(product).times(F::Base::encoded_one());
  WARPSIDE_ROLLED
  for (int k = count - 1; k >= 0; k--) {
    const F x = points[k].x * (product * before[k]);
    product *= denominator(k);
    const auto is_identity = points[k].is_identity();
    WARPSIDE_ROLLED
    for (int part = 0; part < 2; part++) {
      const auto n = (part == 0 ? x.re : x.im).representative();
      for (int i = 0; i < F::Field::kWords; i++)
        jobs.scatter(n[i] | is_identity.bits,
                     [&](ChainJob& job, uint32_t word) { member(job, k)[part][i] = word; });
    }
  }
}

}  // namespace warpside
