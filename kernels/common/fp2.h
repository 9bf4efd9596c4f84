// Elements of F_p^2 = F_p(i), in lanes, with the operators of Fp, so that the same curve formulas serve.
//
// A back end that leaves its Sums unreduced supplies multiply_complex and square_complex.
#pragma once

#include <concepts>

#include "kernels/common/fp.h"

namespace warpside {

template <class B>
struct Sum2 {
  using Backend = B;
  Sum<B> re;
  Sum<B> im;
};

template <class B>
struct Fp2;

template <class T>
concept Complex = std::same_as<T, Sum2<typename T::Backend>> || std::same_as<T, Fp2<typename T::Backend>>;

template <class B>
struct Fp2 {
  using Backend = B;
  using Base = Fp<B>;
  using Field = typename B::Field;
  using Word = typename B::Word;
  using Mask = ct::Mask<Word>;
  using Sum = Sum2<B>;

  Base re;
  Base im;

  Fp2() = default;
  WARPSIDE_INLINE Fp2(const Base& real, const Base& imaginary) : re(real), im(imaginary) {}
  WARPSIDE_INLINE explicit Fp2(const Sum& sum) : re(sum.re), im(sum.im) {}
  WARPSIDE_INLINE operator Sum() const { return {re, im}; }

  WARPSIDE_OUTLINE static Fp2 real(const Base& x) { return {x, Base::zero()}; }
  WARPSIDE_INLINE static Fp2 zero() { return real(Base::zero()); }
  WARPSIDE_INLINE static Fp2 encoded_one() { return real(Base::encoded_one()); }

  [[nodiscard]] WARPSIDE_INLINE Mask is_zero() const { return re.is_zero() & im.is_zero(); }
  [[nodiscard]] WARPSIDE_OUTLINE Fp2 conjugate() const { return {re, Base(Base::zero() - im)}; }
  [[nodiscard]] WARPSIDE_OUTLINE Base norm() const { return Base(square(re) + square(im)); }
  [[nodiscard]] WARPSIDE_OUTLINE Fp2 times(const Base& factor) const { return {re * factor, im * factor}; }
  WARPSIDE_INLINE static bool any_vartime(Mask mask) { return B::any(mask.bits); }

  template <Complex T>
  WARPSIDE_INLINE Fp2& operator*=(const T& factor) {
    set_product(re.limbs, im.limbs, factor.re.limbs, factor.im.limbs);
    return *this;
  }

  WARPSIDE_INLINE void square_in_place() { set_square(re.limbs, im.limbs); }

  WARPSIDE_OUTLINE void assign_if(Mask mask, const Fp2& other) {
    re.assign_if(mask, other.re);
    im.assign_if(mask, other.im);
  }

  // (a + bi)(c + di), by Karatsuba's method. The operands may be this element's own parts.
  using Limbs = typename B::Limbs;
  WARPSIDE_OUTLINE void set_product(const Limbs& a, const Limbs& b, const Limbs& c, const Limbs& d) {
    if constexpr (requires { &B::multiply_complex; }) {
      B::multiply_complex(re.limbs, im.limbs, a, b, c, d);
    } else {
      Limbs left;
      Limbs right;
      Limbs both;
      B::add(left, a, b);
      B::add(right, c, d);
      B::multiply(both, left, right);
      B::multiply(left, a, c);
      B::multiply(right, b, d);
      B::subtract(im.limbs, both, left);
      B::subtract(both, im.limbs, right);
      B::subtract(re.limbs, left, right);
      im.limbs = both;
    }
  }

  WARPSIDE_OUTLINE void set_square(const Limbs& a, const Limbs& b) {
    if constexpr (requires { &B::square_complex; }) {
      B::square_complex(re.limbs, im.limbs, a, b);
    } else {
      Limbs sum;
      Limbs difference;
      Limbs twice;
      B::add(sum, a, b);
      B::subtract(difference, a, b);
      B::add(twice, a, a);
      B::multiply(im.limbs, twice, b);
      B::multiply(re.limbs, sum, difference);
    }
  }
};

template <class B>
WARPSIDE_INLINE Sum2<B> operator+(const Fp2<B>& a, const Fp2<B>& b) {
  return {a.re + b.re, a.im + b.im};
}

template <class B>
WARPSIDE_INLINE Sum2<B> operator-(const Fp2<B>& a, const Fp2<B>& b) {
  return {a.re - b.re, a.im - b.im};
}

template <Complex T, Complex U>
WARPSIDE_INLINE Fp2<typename T::Backend> operator*(const T& a, const U& b) {
  Fp2<typename T::Backend> product;
  product.set_product(a.re.limbs, a.im.limbs, b.re.limbs, b.im.limbs);
  return product;
}

template <Complex T>
WARPSIDE_INLINE Fp2<typename T::Backend> square(const T& a) {
  Fp2<typename T::Backend> product;
  product.set_square(a.re.limbs, a.im.limbs);
  return product;
}

// The real or the imaginary parts of an array.
template <class B>
struct PartsOf {
  const Fp2<B>* elements;
  Fp<B> Fp2<B>::*part;

  WARPSIDE_INLINE const Fp<B>& operator[](int i) const { return elements[i].*part; }
  WARPSIDE_INLINE PartsOf operator+(int i) const { return {elements + i, part}; }
};

// The sum of a[i] * b[i * stride] over i < count. Requires count > 0. From three terms on, four sums in F_p,
// with one reduction each, are the quicker way.
template <class B>
WARPSIDE_OUTLINE Fp2<B> dot(const Fp2<B>* a, const Fp2<B>* b, int stride, int count) {
  if (count <= 2) return count == 1 ? a[0] * b[0] : Fp2<B>(a[0] * b[0] + a[1] * b[stride]);
  const auto of = [&](auto part_of_a, auto part_of_b) {
    return sum_of_products<B>(PartsOf<B>{a, part_of_a}, PartsOf<B>{b, part_of_b}, stride, count);
  };
  constexpr auto kRe = &Fp2<B>::re;
  constexpr auto kIm = &Fp2<B>::im;
  return {Fp<B>(of(kRe, kRe) - of(kIm, kIm)), Fp<B>(of(kRe, kIm) + of(kIm, kRe))};
}

template <class B>
WARPSIDE_INLINE Fp2<B> select(ct::Mask<typename B::Word> mask, const Fp2<B>& set, const Fp2<B>& clear) {
  Fp2<B> chosen = clear;
  chosen.assign_if(mask, set);
  return chosen;
}

}  // namespace warpside
