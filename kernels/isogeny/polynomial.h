// Product trees and Bernstein's scaled remainder trees, without division and without recursion.
//
// A polynomial is an array of coefficients, constant term first. Every size is public. `products` multiplies
// them, as schoolbook.h describes. All that lasts from one of its pieces to the next is in the caller's
// scratch.
#pragma once

#include <bit>

#include "kernels/isogeny/schoolbook.h"

namespace warpside {

template <class F, class Products>
WARPSIDE_INLINE void copy_coefficients(F* out, const F* from, int count, Products& products) {
  products.run([&] {
    for (int k = 0; k < count; k++) out[k] = from[k];
  });
}

// One level of a product tree lies in an array as polynomials end to end. Each covers `span`
// leaves, but the last, which covers those that remain. This writes the next level, whose span is
// twice as wide, to `out`.
template <class F, class Products>
WARPSIDE_OUTLINE void multiply_pairs(F* out, const F* level, int leaves, int leaf_degree, int span,
                                     Products& products) {
  products.run([&] {
    for (int first = 0; first < leaves; first += 2 * span) {
      const int left_size = smaller(span, leaves - first) * leaf_degree + 1;
      const int right_size = smaller(span, leaves - first - span) * leaf_degree + 1;
      if (right_size <= 1) return copy_coefficients(out, level, left_size, products);
      const int size = left_size + right_size - 1;
      products.multiply(out, Coefficients<F>{level, left_size}, {level + left_size, right_size}, 0, size);
      out += size;
      level += size + 1;
    }
  });
}

// The product of the `leaves` polynomials in `factors`. It is left in that array or in `spare`.
template <class F, class Products>
WARPSIDE_INLINE const F* product(F* factors, F* spare, int leaves, int leaf_degree, Products& products) {
  for (int span = 1; span < leaves; span *= 2) {
    multiply_pairs(spare, factors, leaves, leaf_degree, span, products);
    F* const next = spare;
    spare = factors;
    factors = next;
  }
  return factors;
}

constexpr int size_of_level(int points, int span) { return points + (points + span - 1) / span; }

// Of the levels below the root.
constexpr int size_of_tree(int points) {
  int size = 0;
  for (int span = 1; span < points; span *= 2) size += size_of_level(points, span);
  return size;
}

// In elements, for each of the two classes below.
constexpr int remainder_tree_scratch(int points, int degree) {
  return size_of_tree(points) + (points + 1) + (degree + 1) + (points > degree ? points : degree + 1) / 2;
}
constexpr int power_table_scratch(int points, int degree) { return points * (degree + 1); }

// Evaluates polynomials of up to some degree at some points. The value at each point comes out times a
// nonzero factor that depends on the points alone.
template <class F>
class RemainderTree {
 public:
  WARPSIDE_INLINE RemainderTree(F* scratch, int points, int degree)
      : count_(points),
        degree_(degree),
        leaves_(scratch),
        root_(leaves_ + size_of_tree(points)),
        reciprocal_(root_ + points + 1),
        spare_(reciprocal_ + degree + 1) {}

  // Sets point i to numerator / denominator. Requires a nonzero denominator.
  WARPSIDE_INLINE void set_point(int i, const F& numerator, const F& denominator) const {
    leaves_[2 * i] = F(F::zero() - numerator);
    leaves_[2 * i + 1] = denominator;
  }

  // Comes once every point is set.
  template <class Products>
  WARPSIDE_OUTLINE void build(Products& products) const {
    F* level = leaves_;
    for (int span = 1; span < count_; span *= 2) {
      F* const next = level + size_of_level(count_, span);
      multiply_pairs(next, level, count_, 1, span, products);
      level = next;
    }
    invert_root(products);
  }

  // values[i] = f(point i), scaled.
  template <class Products>
  WARPSIDE_OUTLINE void evaluate(F* values, Coefficients<F> f, Products& products) const {
    // A node with polynomial M of degree n holds the coefficients of 1/w, ..., 1/w^n in f / M.
    // At a leaf, that is f at its point over the leading coefficient.
    products.multiply(values, Coefficients<F>{reciprocal_, f.count}, f.reversed(), f.count - count_, count_);
    int span = 1;
    while (span < count_) span *= 2;
    const F* level = root_;
    while ((span /= 2) > 0) {
      level -= size_of_level(count_, span);
      products.run([&] {
        for (int first = 0; first + span < count_; first += 2 * span) {
          descend(values + first, level + first + first / span, span, smaller(span, count_ - first - span),
                  products);
        }
      });
    }
  }

 private:
  // Splits a node's series between its children: each takes the middle of the series times its sibling.
  template <class Products>
  WARPSIDE_INLINE void descend(F* series, const F* children, int left_degree, int right_degree,
                               Products& products) const {
    const Coefficients<F> whole{series, left_degree + right_degree};
    const Coefficients<F> left{children, left_degree + 1};
    const Coefficients<F> right{children + left.count, right_degree + 1};
    products.multiply(spare_, whole, left.reversed(), left_degree, right_degree);
    products.multiply(series, whole, right.reversed(), right_degree, left_degree);
    copy_coefficients(series + left_degree, spare_, right_degree, products);
  }

  // Finds the first coefficients of 1 / m, up to a scale, where m is the root reversed. This is Newton's
  // iteration: if m r = s + z^k e, then m r (z^k e - s) = -s^2 mod z^2k.
  template <class Products>
  WARPSIDE_OUTLINE void invert_root(Products& products) const {
    const Coefficients<F> m = Coefficients<F>{root_, count_ + 1}.reversed();
    F* const r = reciprocal_;
    products.run([&] { r[0] = F::encoded_one(); });
    for (int known = 1; known <= degree_; known *= 2) {
      const int added = smaller(known, degree_ + 1 - known);
      products.multiply(spare_, {r, known}, m, known, added);
      products.multiply(r + known, Coefficients<F>{r, added}, {spare_, added}, 0, added);
      products.run([&] {
        const auto minus_s = F::zero() - m[0] * r[0];
        for (int j = 0; j < known; j++) r[j] *= minus_s;
      });
    }
  }

  int count_;
  int degree_;
  F* leaves_;
  F* root_;
  F* reciprocal_;
  F* spare_;
};

// The same service from a table of each point's powers. It grows with the square of the size, but
// for a few dozen points it needs fewer products than the tree, and far fewer reductions.
template <class F>
class PowerTable {
 public:
  WARPSIDE_INLINE PowerTable(F* scratch, int points, int degree)
      : count_(points), degree_(degree), rows_(scratch) {}

  WARPSIDE_OUTLINE void set_point(int i, const F& numerator, const F& denominator) const {
    // row[k] = numerator^k * denominator^(n - k), where each pass doubles n until it reaches the degree.
    F* row = &rows_[i * (degree_ + 1)];
    row[0] = denominator;
    row[1] = numerator;
    for (int passes = std::bit_width(static_cast<unsigned>(degree_ - 1)); passes-- > 0;) {
      for (int k = ((degree_ - 1) >> passes) + 1; k >= 0; k--)
        row[k] = k % 2 == 0 ? square(row[k / 2]) : row[k / 2] * row[k / 2 + 1];
    }
  }

  WARPSIDE_OUTLINE void evaluate(F* values, Coefficients<F> f) const {
    for (int i = 0; i < count_; i++) values[i] = dot(&rows_[i * (degree_ + 1)], f.data, f.stride, f.count);
  }

 private:
  int count_;
  int degree_;
  F* rows_;
};

}  // namespace warpside
