// Parts of the product of two polynomials over F_p^2, by Fourier transforms. See schoolbook.h for the
// interface.
//
// If N divides p + 1, then F_p^2 has a root of unity of order N. A transform of N coefficients gives the
// values at its powers, so three transforms give a product modulo x^N - 1, in about 1.5 N log2(N)
// multiplications. Its high coefficients wrap around onto the low ones, which does no harm to a part from the
// middle.
#pragma once

#include <bit>

#include "kernels/common/fp2.h"
#include "kernels/isogeny/schoolbook.h"

namespace warpside {

// In elements, for transforms of up to `size` coefficients.
constexpr int fourier_scratch(int size) { return 2 * size + size / 2; }

template <class F>
class FourierProducts {
 public:
  // `largest` is a power of 2, and `half` is 1/2. The scratch must keep its contents over a pause.
  WARPSIDE_INLINE FourierProducts(F* scratch, int largest, const typename F::Base& half, Pieces<F>& pieces)
      : left_(scratch),
        right_(scratch + largest),
        roots_(scratch + 2 * largest),
        largest_(largest),
        half_(half),
        pieces_(pieces) {}

  // Comes before any product. The order of the root is `largest`.
  WARPSIDE_OUTLINE void set_root(const F& root) {
    for (int i = 1; i < largest_ / 2; i++) roots_[i] = i == 1 ? root : roots_[i - 1] * root;
  }

  template <class Piece>
  WARPSIDE_INLINE void run(Piece piece) {
    pieces_.run(piece);
  }

  WARPSIDE_OUTLINE void multiply(F* out, Coefficients<F> a, Coefficients<F> b, int first, int count) {
    const int end = first + count;
    a.count = smaller(a.count, end);
    b.count = smaller(b.count, end);
    // The leading coefficient is a single product, so it may wrap around onto the part, or lie beyond N.
    const int degree = a.count + b.count - 2;
    const int needed = larger(smaller(end, degree), degree - larger(first, 0));
    const auto size = static_cast<int>(std::bit_ceil(static_cast<unsigned>(needed)));
    if (size > largest_ || !is_quicker(size, smaller(a.count * b.count, count * smaller(a.count, b.count))))
      return run([&] { Schoolbook::multiply(out, a, b, first, count); });

    run([&] { transform(left_, a, size); });
    run([&] { transform(right_, b, size); });
    run([&] {
      for (int i = 0; i < size; i++) left_[i] *= right_[i];
      transform_back(left_, size);
      const F leading = a[a.count - 1] * b[b.count - 1];
      auto inverse_of_size = half_;
      for (int n = 2; n < size; n *= 2) inverse_of_size *= half_;
      for (int k = first; k < end; k++, out++) {
        *out = k < 0 || k > degree ? F::zero()
               : k == degree       ? leading
                                   : left_[(size - k) % size].times(inverse_of_size);
        if (k >= 0 && k + size == degree) *out = F(*out - leading);
      }
    });
  }

 private:
  // Whether transforms of this size take less time than so many schoolbook terms. The rule is measured.
  WARPSIDE_INLINE static bool is_quicker(int size, int terms) {
    return size > 2 && terms > 3 * size * static_cast<int>(std::bit_width(static_cast<unsigned>(size)));
  }

  // Gives the values in the order of their bit-reversed exponents: Gentleman and Sande's butterflies.
  WARPSIDE_OUTLINE void transform(F* x, Coefficients<F> f, int size) const {
    for (int i = 0; i < size; i++) x[i] = i < f.count ? f[i] : F::zero();
    for (int gap = size / 2; gap > 0; gap /= 2) {
      for_each_pair(x, size, gap, [](F& low, F& high, const F* root) {
        const auto difference = low - high;
        low = F(low + high);
        high = root == nullptr ? F(difference) : difference * *root;
      });
    }
  }

  // From that order, with Cooley and Tukey's butterflies. With the same roots, it leaves N times coefficient
  // k at place -k mod N.
  WARPSIDE_OUTLINE void transform_back(F* x, int size) const {
    for (int gap = 1; gap < size; gap *= 2) {
      for_each_pair(x, size, gap, [](F& low, F& high, const F* root) {
        const F turned = root == nullptr ? high : high * *root;
        high = F(low - turned);
        low = F(low + turned);
      });
    }
  }

  // Gives each butterfly its power of a root of order 2 * gap, or null for 1.
  template <class Butterfly>
  WARPSIDE_INLINE void for_each_pair(F* x, int size, int gap, Butterfly butterfly) const {
    const int stride = largest_ / (2 * gap);
    for (F* block = x; block < x + size; block += 2 * gap) {
      for (int i = 0; i < gap; i++)
        butterfly(block[i], block[gap + i], i == 0 ? nullptr : &roots_[i * stride]);
    }
  }

  F* left_;
  F* right_;
  F* roots_;
  int largest_;
  typename F::Base half_;
  Pieces<F>& pieces_;
};

}  // namespace warpside
