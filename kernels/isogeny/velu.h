// Velu's formulas for an odd degree l, in Edwards coordinates: section 4.1.2 of the side-channel paper.
//
// An isogeny is determined by the kernel polynomial h(Y, T), the product of Y T_i - T Y_i over half
// of the nonzero points of the kernel.
#pragma once

#include <array>

#include "kernels/common/terms.h"
#include "kernels/isogeny/curve.h"
#include "kernels/isogeny/degree.h"

namespace warpside {

// Two values of h, or of a factor of it, up to signs and a common scale.
template <class F>
struct Ratio {
  F top;
  F bottom;

  WARPSIDE_INLINE void multiply(const typename F::Sum& top_factor, const typename F::Sum& bottom_factor) {
    top *= top_factor;
    bottom *= bottom_factor;
  }

  WARPSIDE_INLINE void multiply_if(typename F::Mask mask, const typename F::Sum& top_factor,
                                   const typename F::Sum& bottom_factor) {
    assign_if(mask, {top * top_factor, bottom * bottom_factor});
  }

  WARPSIDE_OUTLINE_ON_CPU void assign_if(typename F::Mask mask, const Ratio& other) {
    top.assign_if(mask, other.top);
    bottom.assign_if(mask, other.bottom);
  }
};

// The values of h that give the codomain and the images of `count` points.
template <class F>
struct KernelValues {
  int count;
  std::array<EdwardsPoint<F>, kMaxImages> points;
  Ratio<F> for_curve;                           // h(1, 0) and h(0, 1)
  std::array<Ratio<F>, kMaxImages> for_points;  // h(-Y, T) and h(Y, T)
};

// Walks an arithmetic progression of points.
template <class F>
class Progression {
 public:
  Progression() = default;

  // P, [2]P, [3]P, ...
  WARPSIDE_INLINE Progression(const Curve<F>& curve, const Point<F>& p)
      : doubles_on_(&curve), step_(edwards(p)) {
    terms_[kNewer] = p;
    ordinate_ = step_;
  }

  // P, [3]P, [5]P, ..., given P and [2]P.
  WARPSIDE_INLINE Progression(const Point<F>& p, const Point<F>& doubled)
      : ordinate_(edwards(p)), step_(edwards(doubled)) {
    terms_[kOlder] = p;
    terms_[kNewer] = p;
  }

  // The first call gives P.
  WARPSIDE_OUTLINE_ON_CPU const EdwardsPoint<F>& next() {
    if (taken_ > 0) {
      terms_[kOlder] = taken_ == 1 && doubles_on_ != nullptr ? twice(*doubles_on_, step_)
                                                             : add(ordinate_, step_, terms_[kOlder]);
      terms_.exchange(kOlder, kNewer);
      overwrite(ordinate_, [&] { return edwards(terms_[kNewer]); });
    }
    taken_++;
    return ordinate_;
  }

 private:
  enum { kOlder, kNewer };

  const Curve<F>* doubles_on_ = nullptr;
  int taken_ = 0;
  Terms<F, Point<F>, 2> terms_;
  EdwardsPoint<F> ordinate_;
  EdwardsPoint<F> step_;
};

// Multiplies in the factors of the first (l - 1) / 2 multiples of `kernel`.
//
// This is the Matryoshka form: the loop runs for the largest candidate, and a lane drops the
// factors beyond its own degree.
template <class F>
WARPSIDE_OUTLINE void velu(KernelValues<F>& values, const Curve<F>& curve, const Point<F>& kernel,
                           const Degree<typename F::Word>& l) {
  using Word = typename F::Word;
  Progression<F> multiples(curve, kernel);
  WARPSIDE_ROLLED
  for (int i = 1; 2 * i < l.largest; i++) {
    const auto multiply_in = [&](Ratio<F>& ratio, const typename F::Sum& top, const typename F::Sum& bottom) {
      if (2 * i < l.smallest) {
        ratio.multiply(top, bottom);
      } else {
        ratio.multiply_if(ct::less(broadcast<Word>(2 * i), l.degree.value), top, bottom);
      }
    };
    const EdwardsPoint<F>& k = multiples.next();
    multiply_in(values.for_curve, k.t, k.y);
    WARPSIDE_ROLLED
    for (int j = 0; j < values.count; j++) {
      const F u = values.points[j].y * k.t;
      const F v = values.points[j].t * k.y;
      multiply_in(values.for_points[j], u + v, u - v);
    }
  }
}

// a' = a^l h(1, 0)^8 and d' = d^l h(0, 1)^8, after Moody and Shumow. The values of h join the
// square-and-multiply of l three bits from its end, and so share its last squarings.
template <class F>
WARPSIDE_OUTLINE Curve<F> codomain(const Curve<F>& curve, const Ratio<F>& h,
                                   const Degree<typename F::Word>& l) {
  constexpr int kJoin = 3;
  int top = kJoin;
  while (l.largest >> (top + 1) != 0) top++;

  const F one = F::encoded_one();
  Ratio<F> power{one, one};
  power.assign_if(l.degree.is_set(top), {curve.a, curve.d});
  for (int bit = top; bit > 0;) {
    if (bit == kJoin) power.multiply(h.top, h.bottom);
    bit--;
    power.top.square_in_place();
    power.bottom.square_in_place();
    if (l.degree.may_be_set(bit)) power.multiply_if(l.degree.is_set(bit), curve.a, curve.d);
  }
  return Curve<F>::from_edwards(power.top, power.bottom);
}

// Equation 3.
template <class F>
WARPSIDE_INLINE Point<F> image(const Point<F>& p, const Ratio<F>& h) {
  return {p.x * square(h.top), p.z * square(h.bottom)};
}

}  // namespace warpside
