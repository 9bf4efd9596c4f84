// Product trees and Bernstein's scaled remainder trees, without division and without recursion.
//
// A polynomial is an array of coefficients, constant term first. Every size is public. At these
// sizes the schoolbook product is the best, since each coefficient is one `dot`.
#pragma once

#include <array>

#include "kernels/common/fp.h"

namespace warpside {

// One level of a product tree lies in an array as polynomials end to end. Each covers `span`
// leaves, but the last, which covers those that remain. This writes the next level, whose span is
// twice as wide, to `out`.
template <class F>
WARPSIDE_OUTLINE void multiply_pairs(F* out, const F* level, int leaves, int leaf_degree, int span) {
  for (int first = 0; first < leaves; first += 2 * span) {
    const int left_degree = smaller(span, leaves - first) * leaf_degree;
    const int right_degree = smaller(span, leaves - first - span) * leaf_degree;
    if (right_degree <= 0) {
      for (int k = 0; k <= left_degree; k++) out[k] = level[k];
      return;
    }
    const F* right = level + left_degree + 1;
    for (int k = 0; k <= left_degree + right_degree; k++) {
      const int low = larger(0, k - right_degree);
      *out++ = dot(level + low, right + k - low, -1, smaller(k, left_degree) - low + 1);
    }
    level = right + right_degree + 1;
  }
}

// The product of the `leaves` polynomials in `factors`. It is left in that array or in `spare`.
template <class F>
WARPSIDE_INLINE const F* product(F* factors, F* spare, int leaves, int leaf_degree) {
  for (int span = 1; span < leaves; span *= 2) {
    multiply_pairs(spare, factors, leaves, leaf_degree, span);
    F* const next = spare;
    spare = factors;
    factors = next;
  }
  return factors;
}

// Evaluates polynomials of degree at most Capacity at up to Capacity points. The value at each point
// comes out times a nonzero factor that depends on the points alone.
template <class F, int Capacity>
class RemainderTree {
 public:
  // Sets point i to numerator / denominator. Requires a nonzero denominator.
  WARPSIDE_INLINE void set_point(int i, const F& numerator, const F& denominator) {
    tree_[2 * i] = F(F::zero() - numerator);
    tree_[2 * i + 1] = denominator;
  }

  // Prepares for the first `count` points, and for polynomials of up to the given degree.
  WARPSIDE_OUTLINE void build(int count, int degree) {
    count_ = count;
    root_ = 0;
    for (root_span_ = 1; root_span_ < count; root_span_ *= 2) {
      const int next = root_ + level_size(count, root_span_);
      multiply_pairs(&tree_[next], &tree_[root_], count, 1, root_span_);
      root_ = next;
    }
    invert_root(degree + 1);
  }

  // values[i] = f(point i), scaled. The coefficients are f[0], f[stride], ..., f[degree * stride].
  WARPSIDE_OUTLINE void evaluate(F* values, const F* f, int stride, int degree) const {
    // A node with polynomial M of degree n holds the coefficients of 1/w, ..., 1/w^n in f / M.
    // At a leaf, that is f at its point over the leading coefficient.
    for (int j = 0; j < count_; j++) {
      const int low = count_ - 1 - j;
      values[j] =
          low > degree ? F::zero() : dot(reciprocal_.data(), f + low * stride, stride, degree - low + 1);
    }
    int level = root_;
    for (int span = root_span_ / 2; span > 0; span /= 2) {
      level -= level_size(count_, span);
      for (int first = 0; first + span < count_; first += 2 * span) {
        descend(values + first, &tree_[level + first + first / span], span,
                smaller(span, count_ - first - span));
      }
    }
  }

 private:
  WARPSIDE_INLINE static constexpr int level_size(int count, int span) {
    return count + (count + span - 1) / span;
  }

  static constexpr int kTreeSize = [] {
    int size = 0;
    for (int span = 1; span / 2 < Capacity; span *= 2) size += Capacity + (Capacity + span - 1) / span;
    return size;
  }();

  // Splits a node's series between its children: each takes the series times its sibling.
  WARPSIDE_INLINE static void descend(F* series, const F* left, int left_degree, int right_degree) {
    const F* right = left + left_degree + 1;
    std::array<F, Capacity / 2> for_right;
    for (int j = 0; j < right_degree; j++) for_right[j] = dot(left, series + j, 1, left_degree + 1);
    for (int j = 0; j < left_degree; j++) series[j] = dot(right, series + j, 1, right_degree + 1);
    for (int j = 0; j < right_degree; j++) series[left_degree + j] = for_right[j];
  }

  // Finds `terms` coefficients of 1 / m, up to a scale, where m is the root reversed. This is Newton's
  // iteration: if m r = s + z^k e, then m r (s - z^k e) = s^2 mod z^2k.
  WARPSIDE_OUTLINE void invert_root(int terms) {
    const F* leading = &tree_[root_ + count_];
    F* r = reciprocal_.data();
    r[0] = F::encoded_one();
    for (int known = 1; known < terms; known *= 2) {
      const int added = smaller(known, terms - known);
      const F scale = *leading * r[0];
      F* error = r + known;
      for (int j = 0; j < added; j++) {
        const int low = larger(0, known + j - count_);
        error[j] = low < known ? F(F::zero() - dot(r + low, leading - (known + j - low), 1, known - low))
                               : F::zero();
      }
      for (int j = added - 1; j >= 0; j--) error[j] = dot(r, error + j, -1, j + 1);
      for (int j = 0; j < known; j++) r[j] *= scale;
    }
  }

  int count_;
  int root_;
  int root_span_;
  std::array<F, kTreeSize> tree_;
  std::array<F, Capacity + 1> reciprocal_;
};

// The same service from a table of each point's powers. It grows with the square of the size, but
// where it fits the scratch it needs fewer products than the tree, and far fewer reductions.
template <class F, int Size>
class PowerTable {
 public:
  // Requires (i + 1) * (degree + 1) <= Size.
  WARPSIDE_OUTLINE void set_point(int i, const F& numerator, const F& denominator, int degree) {
    count_ = i + 1;
    row_size_ = degree + 1;
    // row[k] = numerator^k * denominator^(degree - k)
    F* row = &rows_[i * row_size_];
    row[1] = numerator;
    for (int k = 2; k <= degree; k++) row[k] = k % 2 == 0 ? square(row[k / 2]) : row[k - 1] * numerator;
    row[0] = denominator;
    for (int k = degree - 1; k > 0; k--) {
      row[k] *= row[0];
      row[0] *= denominator;
    }
  }

  WARPSIDE_OUTLINE void evaluate(F* values, const F* f, int stride, int degree) const {
    for (int i = 0; i < count_; i++) values[i] = dot(&rows_[i * row_size_], f, stride, degree + 1);
  }

 private:
  int count_;
  int row_size_;
  std::array<F, Size> rows_;
};

}  // namespace warpside
