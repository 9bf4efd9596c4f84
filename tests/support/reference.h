// Expected values from textbook mathematics on GMP. Nothing here shares a formula with the kernels:
// points are affine and have a y, and isogenies follow Costello and Hisil's Montgomery formulas.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <vector>

#include "params/catalog.h"
#include "tests/support/probe.h"
#include "warpside/bytes.h"

namespace warpside::testing {

using Int = mpz_class;
// Empty for the identity.
using Abscissa = std::optional<Int>;

Words to_words(const Int& n);
Int from_words(const Words& words);

class Reference {
 public:
  // Takes only the factors of p + 1 and the size of a curve from the field.
  explicit Reference(const FieldData& field);

  std::vector<int> primes;
  Int p;

  [[nodiscard]] Int mod(const Int& n) const;
  [[nodiscard]] Int inverse(const Int& n) const;
  [[nodiscard]] Abscissa ratio(const Words& x, const Words& z) const;
  [[nodiscard]] Bytes encode(const Int& a) const;
  [[nodiscard]] SecretBytes encode_secret(const Int& a) const;

  // 1 if x is on the curve y^2 = x^3 + ax^2 + x, -1 if on its twist, 0 if on both.
  [[nodiscard]] int side(const Int& a, const Int& x) const;
  // By counting points, so for a tiny p only.
  [[nodiscard]] bool is_supersingular(const Int& a) const;
  [[nodiscard]] std::vector<Int> supersingular_curves() const;

  [[nodiscard]] Abscissa multiply(const Int& a, const Abscissa& x, const Int& k) const;
  // A point on the given side, of the given odd order.
  [[nodiscard]] Int point_of_order(const Int& a, int side, const Int& order) const;

  struct Isogeny {
    Int codomain;
    std::vector<Int> images;
  };
  [[nodiscard]] Isogeny isogeny(const Int& a, const Int& kernel, int degree,
                                const std::vector<Int>& points = {}) const;
  [[nodiscard]] Int act(Int a, const std::vector<int>& exponents) const;

 private:
  size_t bytes_;
};

}  // namespace warpside::testing
