// Products of polynomials over F_p^2, against sums of whole numbers.
#include "kernels/isogeny/fourier.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "host/chains/fields.h"
#include "kernels/chain/elements.h"
#include "kernels/fp_cpu/portable.h"
#include "params/chain_fields.h"

namespace warpside::testing {
namespace {

using F = Fp2<Portable<P257>>;

// With small whole coefficients, so that the expected ones need no field.
struct Polynomial {
  Polynomial(int count, std::mt19937& random) {
    for (int i = 0; i < count; i++) {
      parts.push_back({static_cast<int64_t>(random() % 1000), static_cast<int64_t>(random() % 1000)});
      elements.push_back(small<F>(parts[i][0], parts[i][1]));
    }
  }

  std::vector<std::array<int64_t, 2>> parts;
  std::vector<F> elements;
};

F coefficient_of_product(const Polynomial& a, const Polynomial& b, int k) {
  int64_t plus = 0;
  int64_t minus = 0;
  int64_t im = 0;
  for (int i = 0; i < std::ssize(a.parts); i++) {
    if (k - i < 0 || k - i >= std::ssize(b.parts)) continue;
    plus += a.parts[i][0] * b.parts[k - i][0];
    minus += a.parts[i][1] * b.parts[k - i][1];
    im += a.parts[i][0] * b.parts[k - i][1] + a.parts[i][1] * b.parts[k - i][0];
  }
  return F(small<F>(plus, im) - small<F>(minus, 0));
}

TEST(Polynomials, EveryPartOfAProductEqualsItsSumOfWholeNumbers) {
  constexpr int kLog2Size = 10;
  const ChainPlan& plan = *find_field(kChainFields, "p257")->plan;
  F root = exact(point_at<F>(plan.root_of_unity).x);
  for (int i = kLog2Size; i < plan.torsion[0].exponent; i++) root.square_in_place();
  std::vector<F> scratch(fourier_scratch(1 << kLog2Size));
  Pieces<F> pieces;
  FourierProducts<F> products(scratch.data(), 1 << kLog2Size, constant<F::Base, 0, -1>(), pieces);
  products.set_root(root);

  std::mt19937 random(17);
  const auto near_a_power_of_two = [&] { return (2 << random() % 8) + static_cast<int>(random() % 3) - 1; };
  for (int trial = 0; trial < 600; trial++) {
    const auto size = [&] {
      return trial % 2 == 0 ? near_a_power_of_two() : 1 + static_cast<int>(random() % 200);
    };
    const Polynomial a(size(), random);
    const Polynomial b(size(), random);
    const auto a_count = static_cast<int>(a.parts.size());
    const auto b_count = static_cast<int>(b.parts.size());
    // The whole, the middle in place, or any part, which may begin before the product and end after it.
    int first = 0;
    int count = a_count + b_count - 1;
    std::vector<F> out = a.elements;
    const bool is_in_place = trial % 3 == 1 && a_count >= b_count;
    if (is_in_place) {
      first = b_count - 1;
      count = a_count - first;
    } else if (trial % 3 == 2) {
      first = static_cast<int>(random() % (count + 3)) - 3;
      count = std::max(1, -first) + 1 + static_cast<int>(random() % (count - first));
    }
    out.resize(std::max(count, a_count));
    const std::vector<F> backwards(b.elements.rbegin(), b.elements.rend());
    products.multiply(out.data(), {is_in_place ? out.data() : a.elements.data(), a_count},
                      Coefficients<F>{backwards.data(), b_count}.reversed(), first, count);
    for (int j = 0; j < count; j++) {
      ASSERT_NE(F(out[j] - coefficient_of_product(a, b, first + j)).is_zero().bits, 0U)
          << a_count << " by " << b_count << ", coefficient " << j << " of " << count << " from " << first;
    }
  }
}

}  // namespace
}  // namespace warpside::testing
