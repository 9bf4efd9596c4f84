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

#include <algorithm>
#include <array>

#include "kernels/common/pieces.h"
#include "kernels/isogeny/polynomial.h"
#include "kernels/isogeny/velu.h"

namespace warpside {

// The elements of scratch that come before those of the tree or the table.
constexpr int scratch_of_steps(int babies, int chunk) { return 4 * babies + 9 * chunk + (chunk + 1) / 2; }

// All the elements of scratch that a shape needs.
constexpr int sqrt_velu_scratch(IsogenyShape shape) {
  return scratch_of_steps(shape.babies, shape.chunk) +
         (shape.by_tree ? remainder_tree_scratch(shape.babies, shape.chunk)
                        : power_table_scratch(shape.babies, shape.chunk));
}

// If `products` can pause, the scratch must keep its contents over a pause. If it cannot, a pause falls only
// between chunks of giants, and the baby steps are taken again after it.
template <class F, class Products>
class SqrtVelu {
 public:
  // The scratch is laid out for `room`, whose babies and chunk are at least those of the shape.
  WARPSIDE_INLINE SqrtVelu(IsogenyShape shape, F* scratch, IsogenyShape room, Products& products)
      : shape_(shape),
        products_(products),
        babies_(reinterpret_cast<EdwardsPoint<F>*>(scratch)),
        at_babies_{scratch + 2 * room.babies, scratch + 3 * room.babies},
        relations_(reinterpret_cast<Relation*>(scratch + 4 * room.babies)),
        factors_(scratch + 4 * room.babies + 4 * room.chunk),
        spare_(factors_ + 3 * room.chunk),
        for_evaluation_(scratch + scratch_of_steps(room.babies, room.chunk)) {
    static_assert(sizeof(EdwardsPoint<F>) == 2 * sizeof(F) && sizeof(Relation) == 4 * sizeof(F));
  }

  // Multiplies in the factors of the odd multiples of `kernel` below 4 * babies * giants, which must
  // be less than its order in every lane. Requires 1 <= babies, chunk.
  //
  // Inlined, it would keep the members in registers, which a GPU's multiplier needs.
  WARPSIDE_OUTLINE void apply(KernelValues<F>& values, const Curve<F>& curve, const Point<F>& kernel,
                              const Point<F>& doubled, Pieces<F>& pieces) {
    products_.run([&] { take_baby_steps(kernel, doubled); });
    if (shape_.by_tree) tree().build(products_);
    Progression<F> giants;
    pieces.run_with(giants)([&] {
      pieces.run([&] {
        const Point<F> first = first_giant(curve, doubled);
        giants = {first, shape_.giants > 1 ? times_two(curve, first) : first};
      });
      for (int done = 0; done < shape_.giants; done += shape_.chunk) {
        giant_count_ = smaller(shape_.chunk, shape_.giants - done);
        pieces.run([&] {
          products_.run([&] { take_giant_steps(curve, giants); });
          multiply_for_curve(values.for_curve);
          for (int i = 0; i < values.count; i++) multiply_for_point(values.for_points[i], values.points[i]);
        });
      }
    });
  }

 private:
  struct Relation {
    std::array<F, 3> alpha_beta_gamma;
    F half_delta;
  };

  [[nodiscard]] WARPSIDE_INLINE RemainderTree<F> tree() const {
    return {for_evaluation_, shape_.babies, shape_.chunk};
  }
  [[nodiscard]] WARPSIDE_INLINE PowerTable<F> table() const {
    return {for_evaluation_, shape_.babies, shape_.chunk};
  }

  WARPSIDE_INLINE void take_baby_steps(const Point<F>& kernel, const Point<F>& doubled) {
    Progression<F> steps(kernel, doubled);
    for (int i = 0; i < shape_.babies; i++) {
      babies_[i] = steps.next();
      const F yy = square(babies_[i].y);
      const F tt = square(babies_[i].t);
      shape_.by_tree ? tree().set_point(i, yy, tt) : table().set_point(i, yy, tt);
    }
  }

  [[nodiscard]] WARPSIDE_INLINE Point<F> first_giant(const Curve<F>& curve, const Point<F>& doubled) const {
    if (shape_.babies == 1) return doubled;
    const int middle = shape_.babies / 2;
    return shape_.babies % 2 == 1 ? twice(curve, babies_[middle])
                                  : add(babies_[middle], babies_[middle - 1], doubled);
  }

  WARPSIDE_INLINE void take_giant_steps(const Curve<F>& curve, Progression<F>& steps) {
    for (int j = 0; j < giant_count_; j++) {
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
      products_.run([&] {
        for (int j = 0; j < giant_count_; j++) {
          factors_[2 * j] = relations_[j].alpha_beta_gamma[side + 1];
          factors_[2 * j + 1] = relations_[j].alpha_beta_gamma[side];
        }
      });
      evaluate(side == 0 ? at_babies_[0] : at_babies_[1], {giant_product(1), giant_count_ + 1});
    }
    products_.run([&] {
      for (int i = 0; i < shape_.babies; i++) h.multiply(at_babies_[0][i], at_babies_[1][i]);
    });
  }

  WARPSIDE_INLINE void multiply_for_point(Ratio<F>& h, const EdwardsPoint<F>& p) {
    products_.run([&] {
      const std::array<F, 2> squares{square(p.y), square(p.t)};
      const F yt = p.y * p.t;
      const auto twice_yt = yt + yt;
      for (int j = 0; j < giant_count_; j++) {  // The factors at (-Y, T).
        const Relation& relation = relations_[j];
        factors_[3 * j] = dot(&relation.alpha_beta_gamma[1], squares.data(), 1, 2);
        factors_[3 * j + 1] = relation.half_delta * twice_yt;
        factors_[3 * j + 2] = dot(&relation.alpha_beta_gamma[0], squares.data(), 1, 2);
      }
    });
    const F* g = giant_product(2);
    evaluate(at_babies_[0], {g, giant_count_ + 1, 2});
    evaluate(at_babies_[1], {g + 1, giant_count_, 2});
    products_.run([&] {
      for (int i = 0; i < shape_.babies; i++) {
        const F even = at_babies_[0][i] * babies_[i].t;
        const F odd = at_babies_[1][i] * babies_[i].y;
        h.multiply(even + odd, even - odd);
      }
    });
  }

  WARPSIDE_INLINE void evaluate(F* values, Coefficients<F> f) {
    if (shape_.by_tree) return tree().evaluate(values, f, products_);
    products_.run([&] { table().evaluate(values, f); });
  }

  WARPSIDE_INLINE const F* giant_product(int factor_degree) {
    return product(factors_, spare_, giant_count_, factor_degree, products_);
  }

  IsogenyShape shape_;
  int giant_count_ = 0;  // in the present chunk
  Products& products_;
  EdwardsPoint<F>* babies_;
  std::array<F*, 2> at_babies_;
  Relation* relations_;
  F* factors_;
  F* spare_;
  F* for_evaluation_;
};

// The most babies, and the most giants in a chunk, given the elements that a stack has room for. It needs
// fewer than 24 for each, and takes room for two in any case.
constexpr int max_babies(int largest_degree, size_t room) {
  int count = 2;
  while (count < 16 && 4 * (count + 1) * (count + 1) < largest_degree && 24 * (count + 1U) <= room) count++;
  return count;
}

template <class F>
inline constexpr int kMaxBabies = max_babies(UINT16_MAX, F::Backend::kScratchBytes / sizeof(F));

// A table of powers on the stack, with babies * (chunk + 1) entries, may have this many times kMaxBabies.
inline constexpr int kTableRoom = 8;

// For the degrees of actions. Requires babies, chunk <= kMaxBabies<F>.
template <class F>
struct SqrtVeluOnStack {
  static constexpr int kRoom = kMaxBabies<F>;
  static constexpr int kForEvaluation = std::max(remainder_tree_scratch(kRoom, kRoom), kRoom* kTableRoom);
  using Scratch = std::array<F, scratch_of_steps(kRoom, kRoom) + kForEvaluation>;
  static_assert(kRoom == 2 || sizeof(Scratch) <= F::Backend::kScratchBytes);

  WARPSIDE_OUTLINE static void apply(KernelValues<F>& values, const Curve<F>& curve, const Point<F>& kernel,
                                     const Point<F>& doubled, IsogenyShape shape, Pieces<F>& pieces) {
    Scratch scratch;
    Schoolbook products;
    SqrtVelu(shape, scratch.data(), {kRoom, kRoom, 0, false}, products)
        .apply(values, curve, kernel, doubled, pieces);
  }
};

}  // namespace warpside
