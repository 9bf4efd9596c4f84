// Parts of the product of two polynomials, by the schoolbook method. Every size is public.
//
// polynomial.h and sqrt_velu.h take their products from a class such as this one or that of fourier.h, with
//
//   multiply(out, a, b, first, count)   Sets out[j] to coefficient first + j of a * b, for each j < count.
//                                       The stride of a must be 1.
//   run(piece)                          Runs other work between products, as pieces.h describes.
//
// `out` may be a itself if first is the degree of b, so that out[j] needs no coefficient of a below j.
#pragma once

#include "kernels/common/fp.h"
#include "kernels/common/pieces.h"

namespace warpside {

// Of a polynomial, with the constant term first.
template <class F>
struct Coefficients {
  const F* data;
  int count;
  int stride = 1;

  WARPSIDE_INLINE const F& operator[](int i) const { return data[i * stride]; }
  [[nodiscard]] WARPSIDE_INLINE Coefficients reversed() const {
    return {&(*this)[count - 1], count, -stride};
  }
};

// It never pauses. In F_p, where a sum of products needs one reduction, it is the best up to dozens of terms.
struct Schoolbook : UnbrokenPieces {
  template <class F>
  WARPSIDE_INLINE static void multiply(F* out, Coefficients<F> a, Coefficients<F> b, int first, int count) {
    WARPSIDE_ROLLED
    for (int k = first; k < first + count; k++) {
      const int low = larger(0, k - b.count + 1);
      const int terms = smaller(k + 1, a.count) - low;
      *out++ = terms > 0 ? dot(a.data + low, &b[k - low], -b.stride, terms) : F::zero();
    }
  }
};

}  // namespace warpside
