#pragma once

namespace warpside {

// What a back end's operations cost, with a multiplication as 1. It steers the choice of algorithm.
struct OperationCosts {
  double square;
  double dot;  // for each sum of products, besides its terms
  double dot_term;
  double sum;

  // Measured with bench/kernel_bench.
  static constexpr OperationCosts of_radix52(int limbs) { return {0.8, 0.6, 0.5, 0.8 / limbs}; }

  // For a back end that forms a sum of products from separate multiplications and additions.
  static constexpr OperationCosts without_dot(double square, double sum) {
    return {square, -sum, 1 + sum, sum};
  }
};

}  // namespace warpside
