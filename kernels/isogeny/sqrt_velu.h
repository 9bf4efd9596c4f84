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
//
// A lane drops the giants that reach beyond its own degree l. That leaves it n = (l - 1) / 2 - 2bg odd
// numbers, from 4bg + 1 to l - 2, whose negatives are 2, 4, ..., 2n. These are c +- 1, c +- 3, ..., where the
// centre c is n or n + 1, whichever is odd. So the baby c serves as one more giant, for the first n / 2
// babies, rounded up. If n is odd, which is to say that l is 3 mod 4, the last of those pairs is 2n and 0.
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

// A bound on n, for any degree from `smallest` to `largest`.
constexpr int most_left_by(IsogenyShape shape, int smallest, int largest) {
  const int covered = 2 * shape.babies * shape.giants;
  return std::max(largest / 2 - covered, 2 * covered < smallest ? 0 : 2 * shape.babies - 1);
}

// The baby steps go on to the largest centre.
constexpr int baby_steps_of(IsogenyShape shape, int most_left) {
  return std::max<int>(shape.babies, most_left / 2 + 1);
}

// If `products` can pause, the scratch must keep its contents over a pause. If it cannot, a pause falls only
// between chunks of giants, and the baby steps are taken again after it. Without HasTree, every shape
// gets a table of powers.
template <class F, class Products, bool HasTree>
class SqrtVelu {
  using Word = typename F::Word;

 public:
  // The scratch is laid out for `room`, which has at least the shape's chunk and its baby steps.
  WARPSIDE_INLINE SqrtVelu(const Degree<Word>& l, IsogenyShape shape, F* scratch, IsogenyShape room,
                           Products& products)
      : l_(l),
        shape_(shape),
        most_left_(most_left_by(shape, l.smallest, l.largest)),
        products_(products),
        babies_(reinterpret_cast<EdwardsPoint<F>*>(scratch)),
        at_babies_{scratch + 2 * room.babies, scratch + 3 * room.babies},
        relations_(reinterpret_cast<Relation*>(scratch + 4 * room.babies)),
        factors_(scratch + 4 * room.babies + 4 * room.chunk),
        spare_(factors_ + 3 * room.chunk),
        for_evaluation_(scratch + scratch_of_steps(room.babies, room.chunk)) {
    static_assert(sizeof(EdwardsPoint<F>) == 2 * sizeof(F) && sizeof(Relation) == 4 * sizeof(F));
  }

  // Multiplies in the factors of the whole kernel, and that of the identity in lanes where l is 3 mod 4.
  // Requires 1 <= babies, chunk, giants and 4 * babies < l.smallest.
  //
  // Inlined, it would keep the members in registers, which a GPU's multiplier needs.
  WARPSIDE_OUTLINE void apply(KernelValues<F>& values, const Curve<F>& curve, const Point<F>& kernel,
                              Pieces<F>& pieces) {
    const Point<F> doubled = times_two(curve, kernel);
    products_.run([&] { take_baby_steps(kernel, doubled); });
    if (most_left_ > 0) pieces.run([&] { multiply_around_centre(values, curve); });
    if (by_tree()) tree().build(products_);
    Progression<F> giants;
    pieces.run_with(giants)([&] {
      pieces.run([&] {
        const Point<F> first = first_giant(curve, doubled);
        giants = {first, shape_.giants > 1 ? times_two(curve, first) : first};
      });
      for (int done = 0; done < shape_.giants; done += shape_.chunk) {
        giant_count_ = smaller(shape_.chunk, shape_.giants - done);
        pieces.run([&] {
          products_.run([&] { take_giant_steps(curve, giants, done); });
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

  // For the giant (y : t), from y^2, t^2 and yt.
  WARPSIDE_OUTLINE_ON_CPU static void find_relation(Relation& relation, const Curve<F>& curve, const F& yy,
                                                    const F& tt, const F& yt) {
    const auto gap = yy - tt;
    const F alpha = curve.d * gap;
    relation = {{alpha, F(curve.e * tt - alpha), curve.a * gap}, curve.e * yt};
  }

  [[nodiscard]] WARPSIDE_INLINE bool by_tree() const { return HasTree && shape_.by_tree; }
  [[nodiscard]] WARPSIDE_INLINE RemainderTree<F> tree() const {
    return {for_evaluation_, shape_.babies, shape_.chunk};
  }
  [[nodiscard]] WARPSIDE_INLINE PowerTable<F> table() const {
    return {for_evaluation_, shape_.babies, shape_.chunk};
  }

  // y^2 and t^2 of a baby that may be a centre. They last until the first evaluation.
  [[nodiscard]] WARPSIDE_INLINE F* squares_of(int baby) const { return at_babies_[0] + 2 * baby; }

  // The babies that may be centres are kept as (yt : t^2).
  WARPSIDE_INLINE void take_baby_steps(const Point<F>& kernel, const Point<F>& doubled) {
    Progression<F> steps(kernel, doubled);
    for (int i = 0; i < baby_steps_of(shape_, most_left_); i++) {
      babies_[i] = steps.next();
      const F& yy = squares_of(i)[0] = square(babies_[i].y);
      const F& tt = squares_of(i)[1] = square(babies_[i].t);
      if (i < shape_.babies) by_tree() ? tree().set_point(i, yy, tt) : table().set_point(i, yy, tt);
      if (2 * i <= most_left_) babies_[i] = {babies_[i].y * babies_[i].t, tt};
    }
  }

  [[nodiscard]] WARPSIDE_INLINE bool may_drop(int giant) const {
    return 4 * shape_.babies * (giant + 1) > l_.smallest;
  }
  [[nodiscard]] WARPSIDE_INLINE typename F::Mask drops(int giant) const {
    return ct::less(l_.degree.value, broadcast<Word>(4 * shape_.babies * (giant + 1)));
  }

  // n, in each lane.
  [[nodiscard]] WARPSIDE_INLINE Word left_by_giants() const {
    Word left = (l_.degree.value >> 1) - broadcast<Word>(2 * shape_.babies * shape_.giants);
    for (int j = shape_.giants - 1; may_drop(j); j--)
      left += drops(j).bits & broadcast<Word>(2 * shape_.babies);
    return left;
  }

  WARPSIDE_OUTLINE void find_relation_of_centre(const Curve<F>& curve) {
    const Word centre = left_by_giants() >> 1;
    std::array<F, 3> chosen{squares_of(0)[0], squares_of(0)[1], F(babies_[0].y)};
    WARPSIDE_ROLLED
    for (int i = 1; 2 * i <= most_left_; i++) {
      const auto is_centre = ct::equal(centre, broadcast<Word>(i));
      chosen[0].assign_if(is_centre, squares_of(i)[0]);
      chosen[1].assign_if(is_centre, squares_of(i)[1]);
      chosen[2].assign_if(is_centre, F(babies_[i].y));
    }
    find_relation(relations_[0], curve, chosen[0], chosen[1], chosen[2]);
  }

  // The factors of the n points that the giants leave.
  WARPSIDE_OUTLINE void multiply_around_centre(KernelValues<F>& values, const Curve<F>& curve) {
    const Word left = left_by_giants();
    const auto keeps = [&](int baby) { return ct::less(broadcast<Word>(2 * baby), left); };
    products_.run([&] {
      find_relation_of_centre(curve);
      const F* const alpha = relations_[0].alpha_beta_gamma.data();
      WARPSIDE_ROLLED
      for (int i = 0; 2 * i < most_left_; i++) {
        values.for_curve.multiply_if(keeps(i), dot(squares_of(i), alpha, 1, 2),
                                     dot(squares_of(i), alpha + 1, 1, 2));
      }
    });
    WARPSIDE_ROLLED
    for (int k = 0; k < values.count; k++) {
      products_.run([&] {
        find_factors(values.points[k], 1);
        WARPSIDE_ROLLED
        for (int i = 0; 2 * i < most_left_; i++) {
          const F even = dot(squares_of(i), factors_ + 2, -2, 2);
          const F odd = factors_[1] * babies_[i].y;
          values.for_points[k].multiply_if(keeps(i), even + odd, even - odd);
        }
      });
    }
  }

  [[nodiscard]] WARPSIDE_INLINE Point<F> first_giant(const Curve<F>& curve, const Point<F>& doubled) const {
    if (shape_.babies == 1) return doubled;
    const int middle = shape_.babies / 2;
    return shape_.babies % 2 == 1 ? twice(curve, babies_[middle])
                                  : add(babies_[middle], babies_[middle - 1], doubled);
  }

  // A dropped giant gets the factor (Y^2 + T^2)(v^2 + 1), which is the same on both sides of every ratio.
  // Secret degrees occur only in F_p, where no sum of two squares is zero.
  WARPSIDE_INLINE void take_giant_steps(const Curve<F>& curve, Progression<F>& steps, int first) {
    for (int j = 0; j < giant_count_; j++) {
      const EdwardsPoint<F>& giant = steps.next();
      find_relation(relations_[j], curve, square(giant.y), square(giant.t), giant.y * giant.t);
      if (!may_drop(first + j)) continue;
      for (F& term : relations_[j].alpha_beta_gamma) term.assign_if(drops(first + j), curve.e);
      relations_[j].half_delta.assign_if(drops(first + j), F::zero());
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

  // The factors of the first `count` relations at (-Y, T).
  WARPSIDE_OUTLINE_ON_CPU void find_factors(const EdwardsPoint<F>& p, int count) {
    const std::array<F, 2> squares{square(p.y), square(p.t)};
    const F yt = p.y * p.t;
    const auto twice_yt = yt + yt;
    for (int j = 0; j < count; j++) {
      const Relation& relation = relations_[j];
      factors_[3 * j] = dot(&relation.alpha_beta_gamma[1], squares.data(), 1, 2);
      factors_[3 * j + 1] = relation.half_delta * twice_yt;
      factors_[3 * j + 2] = dot(&relation.alpha_beta_gamma[0], squares.data(), 1, 2);
    }
  }

  WARPSIDE_INLINE void multiply_for_point(Ratio<F>& h, const EdwardsPoint<F>& p) {
    products_.run([&] { find_factors(p, giant_count_); });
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
    if (by_tree()) return tree().evaluate(values, f, products_);
    products_.run([&] { table().evaluate(values, f); });
  }

  WARPSIDE_INLINE const F* giant_product(int factor_degree) {
    return product(factors_, spare_, giant_count_, factor_degree, products_);
  }

  const Degree<Word>& l_;
  IsogenyShape shape_;
  int most_left_;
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

// For the degrees of actions. Requires baby steps, chunk <= kMaxBabies<F>. At those sizes the tree is slower
// than the table, so only tests and benchmarks ask for it.
template <class F, bool HasTree = false>
struct SqrtVeluOnStack {
  static constexpr int kRoom = kMaxBabies<F>;
  static constexpr int kForEvaluation = std::max(remainder_tree_scratch(kRoom, kRoom), kRoom* kTableRoom);
  using Scratch = std::array<F, scratch_of_steps(kRoom, kRoom) + kForEvaluation>;
  static_assert(kRoom == 2 || sizeof(Scratch) <= F::Backend::kScratchBytes);

  WARPSIDE_OUTLINE static void apply(KernelValues<F>& values, const Curve<F>& curve, const Point<F>& kernel,
                                     const Degree<typename F::Word>& l, IsogenyShape shape,
                                     Pieces<F>& pieces) {
    Scratch scratch;
    Schoolbook products;
    SqrtVelu<F, Schoolbook, HasTree>(l, shape, scratch.data(), {kRoom, kRoom, 0, false}, products)
        .apply(values, curve, kernel, pieces);
  }
};

}  // namespace warpside
