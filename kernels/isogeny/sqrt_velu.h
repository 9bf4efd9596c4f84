// Square-root Velu: Bernstein, De Feo, Leroux and Smith, "Faster computation of isogenies of large
// prime degree" (2020), in Edwards coordinates.
//
// With b baby steps I = {1, 3, ..., 2b - 1} and g giant steps J = {2b, 6b, ..., 2b (2g - 1)}, the
// sums and differences J +- I are the odd numbers below 4bg. If v and y_j are the ordinates of a baby
// and a giant, their sum and difference contribute this factor to the kernel polynomial h(Y, T):
//
//   (alpha Y^2 + beta T^2) v^2 - delta Y T v + (beta Y^2 + gamma T^2),
//   alpha = d (y_j^2 - 1),  beta = a - d y_j^2,  gamma = a (y_j^2 - 1),  delta = 2 (a - d) y_j.
//
// The product over the giants is a polynomial G(v), and the product of its values at the babies is
// the factor of h. Negating Y negates v, so with G(v) = even(v^2) + v odd(v^2), evaluating at the
// squares of the babies gives both h(Y, T) and h(-Y, T).
#pragma once

#include <array>

#include "kernels/common/pieces.h"
#include "kernels/isogeny/polynomial.h"
#include "kernels/isogeny/velu.h"

namespace warpside {

// The most babies, and the most giants in a chunk, given the elements that the scratch has room for.
// It needs fewer than 24 for each, and takes room for two in any case.
constexpr int max_babies(int largest_degree, size_t room) {
  int count = 2;
  while (count < 16 && 4 * (count + 1) * (count + 1) < largest_degree && 24 * (count + 1U) <= room) count++;
  return count;
}

template <class F>
inline constexpr int kMaxBabies = max_babies(UINT16_MAX, F::Backend::kScratchBytes / sizeof(F));

// A table of powers, with babies * (chunk + 1) entries, may have this many times kMaxBabies.
inline constexpr int kTableRoom = 8;

template <class F>
class SqrtVelu {
 public:
  // Multiplies in the factors of the odd multiples of `kernel` below 4 * babies * giants, which must
  // be less than its order in every lane. Requires 1 <= babies, chunk <= kMaxBabies<F>.
  WARPSIDE_OUTLINE static void apply(KernelValues<F>& values, const Curve<F>& curve, const Point<F>& kernel,
                                     const Point<F>& doubled, IsogenyShape shape, Pieces<F>& pieces) {
    SqrtVelu work;
    static_assert(kCapacity == 2 || sizeof(work) <= F::Backend::kScratchBytes);
    // The scratch is too large to save, so after a pause the baby steps are taken again.
    const Point<F> first_giant = work.take_baby_steps(curve, kernel, doubled, shape);
    Progression<F> giants;
    pieces.run_with(giants)([&] {
      pieces.run([&] {
        giants = {first_giant, shape.giants > 1 ? times_two(curve, first_giant) : first_giant};
      });
      for (int done = 0; done < shape.giants; done += shape.chunk) {
        pieces.run([&] {
          work.take_giant_steps(curve, giants, smaller(shape.chunk, shape.giants - done));
          work.multiply_for_curve(values.for_curve);
          for (int i = 0; i < values.count; i++)
            work.multiply_for_point(values.for_points[i], values.points[i]);
        });
      }
    });
  }

 private:
  static constexpr int kCapacity = kMaxBabies<F>;

  struct Relation {
    std::array<F, 3> alpha_beta_gamma;
    F half_delta;
  };

  // Returns the first giant step.
  WARPSIDE_INLINE Point<F> take_baby_steps(const Curve<F>& curve, const Point<F>& kernel,
                                           const Point<F>& doubled, IsogenyShape shape) {
    baby_count_ = shape.babies;
    by_tree_ = shape.by_tree;
    Progression<F> steps(kernel, doubled);
    for (int i = 0; i < baby_count_; i++) {
      babies_[i] = steps.next();
      const F yy = square(babies_[i].y);
      const F tt = square(babies_[i].t);
      by_tree_ ? tree_.set_point(i, yy, tt) : table_.set_point(i, yy, tt, shape.chunk);
    }
    if (by_tree_) tree_.build(baby_count_, shape.chunk);
    if (baby_count_ == 1) return doubled;
    const int middle = baby_count_ / 2;
    return baby_count_ % 2 == 1 ? twice(curve, babies_[middle])
                                : add(babies_[middle], babies_[middle - 1], doubled);
  }

  WARPSIDE_INLINE void take_giant_steps(const Curve<F>& curve, Progression<F>& steps, int count) {
    giant_count_ = count;
    for (int j = 0; j < count; j++) {
      const EdwardsPoint<F>& giant = steps.next();
      const F tt = square(giant.t);
      const auto gap = square(giant.y) - tt;
      const F alpha = curve.d * gap;
      relations_[j] = {{alpha, F(curve.e * tt - alpha), curve.a * gap}, curve.e * (giant.y * giant.t)};
    }
  }

  // At (1, 0) and at (0, 1), the factors are alpha v^2 + beta and beta v^2 + gamma.
  WARPSIDE_INLINE void multiply_for_curve(Ratio<F>& h) {
    WARPSIDE_ROLLED
    for (int side = 0; side < 2; side++) {
      for (int j = 0; j < giant_count_; j++) {
        factors_[2 * j] = relations_[j].alpha_beta_gamma[side + 1];
        factors_[2 * j + 1] = relations_[j].alpha_beta_gamma[side];
      }
      evaluate(side, giant_product(1), 1, giant_count_);
    }
    for (int i = 0; i < baby_count_; i++) h.multiply(at_babies_[0][i], at_babies_[1][i]);
  }

  WARPSIDE_INLINE void multiply_for_point(Ratio<F>& h, const EdwardsPoint<F>& p) {
    const std::array<F, 2> squares{square(p.y), square(p.t)};
    const F yt = p.y * p.t;
    const auto twice_yt = yt + yt;
    for (int j = 0; j < giant_count_; j++) {  // The factors at (-Y, T).
      const Relation& relation = relations_[j];
      factors_[3 * j] = dot(&relation.alpha_beta_gamma[1], squares.data(), 1, 2);
      factors_[3 * j + 1] = relation.half_delta * twice_yt;
      factors_[3 * j + 2] = dot(&relation.alpha_beta_gamma[0], squares.data(), 1, 2);
    }
    const F* g = giant_product(2);
    evaluate(0, g, 2, giant_count_);
    evaluate(1, g + 1, 2, giant_count_ - 1);
    for (int i = 0; i < baby_count_; i++) {
      const F even = at_babies_[0][i] * babies_[i].t;
      const F odd = at_babies_[1][i] * babies_[i].y;
      h.multiply(even + odd, even - odd);
    }
  }

  WARPSIDE_INLINE void evaluate(int slot, const F* f, int stride, int degree) {
    F* values = at_babies_[slot].data();
    by_tree_ ? tree_.evaluate(values, f, stride, degree) : table_.evaluate(values, f, stride, degree);
  }

  WARPSIDE_INLINE const F* giant_product(int factor_degree) {
    return product(factors_.data(), spare_.data(), giant_count_, factor_degree);
  }

  bool by_tree_;
  int baby_count_;
  int giant_count_;
  std::array<EdwardsPoint<F>, kCapacity> babies_;
  union {
    RemainderTree<F, kCapacity> tree_;
    PowerTable<F, kTableRoom * kCapacity> table_;
  };
  std::array<Relation, kCapacity> relations_;
  std::array<F, 3 * kCapacity> factors_;
  std::array<F, 2 * kCapacity + (kCapacity + 1) / 2> spare_;
  std::array<std::array<F, kCapacity>, 2> at_babies_;
};

}  // namespace warpside
