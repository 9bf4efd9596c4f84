// Square-root Velu for the large primes of a chain, with Fourier transforms, in scratch that the caller keeps
// over pauses. It is the Method of `isogeny`.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/isogeny/fourier.h"
#include "kernels/isogeny/isogeny.h"

namespace warpside {

// The product of a chunk's factors has twice its degree.
constexpr int largest_transform(IsogenyShape shape) {
  return static_cast<int>(std::bit_ceil(std::max<unsigned>(shape.babies, 2 * shape.chunk)));
}

// In elements.
constexpr int large_step_scratch(IsogenyShape shape) {
  return shape.babies == 0 ? 0 : fourier_scratch(largest_transform(shape)) + sqrt_velu_scratch(shape);
}

template <class F>
struct SqrtVeluInScratch {
  F* scratch;
  F root_of_unity;
  int log2_of_order;  // of that root
  typename F::Base half;

  WARPSIDE_OUTLINE void apply(KernelValues<F>& values, const Curve<F>& curve, const Point<F>& kernel,
                              const Degree<typename F::Word>& l, IsogenyShape shape,
                              Pieces<F>& pieces) const {
    const int size = largest_transform(shape);
    FourierProducts<F> products(scratch, size, half, pieces);
    pieces.run([&] {
      F root = root_of_unity;
      for (int i = std::countr_zero(static_cast<unsigned>(size)); i < log2_of_order; i++)
        root.square_in_place();
      products.set_root(root);
    });
    SqrtVelu<F, FourierProducts<F>, true>(l, shape, scratch + fourier_scratch(size), shape, products)
        .apply(values, curve, kernel, pieces);
  }
};

}  // namespace warpside
