// Runs a pack of chains, all of one shape, to the end or to a pause. This is the entry point of every back
// end.
#pragma once

#include "kernels/chain/compression.h"

namespace warpside {

template <class F>
class ChainExecutor {
 public:
  // The most that a pause saves: the walk, the points, the basis, a few more elements and a few words. A step
  // of large degree adds its points, their values and its giant steps.
  static constexpr size_t kSavedBytes =
      sizeof(WalkState<F>) + (2 * kMaxChainPoints + 20) * sizeof(F) + 512 +
      (HasLargePrimes<F> ? sizeof(KernelValues<F>) + (2 * kMaxImages + 12) * sizeof(F) : 0);

  // `trail` has room for the shape's trail_size() elements. After a pause, the same call resumes the work,
  // with the same lanes or some of them.
  WARPSIDE_OUTLINE static void run(const ChainPlan& plan, const uint32_t* tables, const Jobs<F>& jobs,
                                   typename F::Sum* trail, Pieces<F>& pieces) {
    ChainExecutor executor(plan, jobs, trail, pieces);
    pieces.run_with(executor.walk_.state, executor.faults_, executor.basis_)([&] {
      const ChainKind kind = executor.shape_.kind;
      if (kind == ChainKind::kWalk || kind == ChainKind::kDual) executor.map_points();
      if constexpr (F::Field::kCompresses) {
        if (kind == ChainKind::kCompress) executor.compress(tables);
        if (kind == ChainKind::kDecompress) executor.decompress();
      }
    });
    if (!pieces.is_paused()) executor.faults_.store(jobs);
  }

 private:
  WARPSIDE_INLINE ChainExecutor(const ChainPlan& plan, const Jobs<F>& jobs, typename F::Sum* trail,
                                Pieces<F>& pieces)
      : plan_(plan),
        jobs_(jobs),
        shape_(jobs.items[0]->shape),
        pieces_(pieces),
        walk_(plan, shape_, trail, pieces) {}

  // No scalar is read before this has judged the basis. Lanes with a fault go on, and keep nothing.
  WARPSIDE_OUTLINE void prepare() {
    if (!shape_.is_fixed) {
      for (int i = 0; i < 3; i++)
        basis_[i] = load_point<F>(jobs_, [i](ChainJob& job) -> Element& { return job.basis[i]; });
      walk_.state.curve = Domain<F>::affine(curve_through(basis_));
      return check_basis(walk_.state.curve, basis_, shape_.exponents, faults_,
                         walk_.state.prime_order_points);
    }
    walk_.state.curve = {Curve<F>::from_edwards(whole<F>(2), whole<F>(1)), true};  // A = 6
    for (int k = 0; k < kChainPrimes; k++)
      walk_.state.prime_order_points[k] = point_at<F>(plan_.torsion[k].prime_order_point);
    if constexpr (HasLargePrimes<F>) {
      for (int i = 0; i < 3; i++) basis_[i] = point_at<F>(plan_.side_of(shape_.exponents).basis[i]);
    }
  }

  WARPSIDE_OUTLINE void map_points() {
    const int count = shape_.points;
    const bool is_dual = shape_.kind == ChainKind::kDual;
    bool is_relocated = false;
    Relocation<F> relocation;
    const auto load = [&] {
      for (int i = 0; i < count; i++)
        points_[i] = load_point<F>(jobs_, [i](ChainJob& job) -> Element& { return job.points[i]; });
      is_relocated = shape_.exponents[0] > 0 &&
                     F::any_vartime(faults_.none() & ~walk_.state.prime_order_points[0].x.is_zero());
      if (!is_relocated) return;
      relocation = Relocation<F>(walk_.state.prime_order_points[0], faults_);
      relocation.apply(walk_.state.curve);
      for (Point<F>& p : basis_) relocation.apply(p);
      for (int k = 2; k < kChainPrimes; k++) {
        if (shape_.exponents[k] > 0) relocation.apply(walk_.state.prime_order_points[k]);
      }
      for (int i = 0; i < count && !is_dual; i++) relocation.apply(points_[i]);
    };
    const auto walk = [&] {
      if (!F::any_vartime(faults_.none())) return;
      walk_.run(basis_, jobs_, points_.data(), is_dual ? 0 : count);
      for (int i = 0; i < count && is_dual; i++) {
        pieces_.run([&] {
          walk_.pull_back(points_[i]);
          if (is_relocated) relocation.undo(points_[i]);
        });
      }
      pieces_.run([&] { store_results(); });
    };
    pieces_.run_with(points_, is_relocated, relocation)([&] {
      pieces_.run([&] { prepare(); });
      pieces_.run(load);
      pieces_.run(walk);
    });
  }

  WARPSIDE_INLINE void store_results() {
    const int count = shape_.points;
    const Curve<F>& curve = walk_.state.curve;
    points_[count] = {curve.coefficient(), curve.e};
    points_[count + 1] = j_invariant(curve);
    store_points<kMaxChainPoints + 2>(
        jobs_, points_.data(), count + 2, [count](ChainJob& job, int k) -> Element& {
          return k < count ? job.points[k] : k == count ? job.coefficient : job.j_invariant;
        });
  }

  // 16 (a^2 + 14ad + d^2)^3 / (ad (a - d)^4)
  WARPSIDE_OUTLINE static Point<F> j_invariant(const Curve<F>& curve) {
    const F sixteen = whole<F>(16);
    const F product = curve.a * curve.d;
    const F gap = square(curve.e);
    const F base(gap + sixteen * product);
    return {sixteen * base * square(base), product * square(gap)};
  }

  WARPSIDE_OUTLINE void compress(const uint32_t* tables) {
    pieces_.run([&] { prepare(); });
    walk_.run(basis_, jobs_, nullptr, 0);
    F coefficient;
    pieces_.run_with(coefficient)([&] {
      pieces_.run([&] {
        coefficient = walk_.state.curve.coefficient() * inverse(walk_.state.curve.e);
        const F encoded = coefficient.times(F::Base::encoded_one());
        encoded.re.store(jobs_, [](ChainJob& job, int i, uint32_t word) { job.coefficient[0][i] = word; });
        encoded.im.store(jobs_, [](ChainJob& job, int i, uint32_t word) { job.coefficient[1][i] = word; });
      });
      pieces_.run([&] {
        Compression<F>(plan_, tables, shape_.compressed_torsion(), walk_, coefficient, faults_, pieces_)
            .run(jobs_);
      });
    });
  }

  WARPSIDE_OUTLINE void decompress() {
    const Torsion torsion = shape_.compressed_torsion();
    const Point<F> given = load_point<F>(jobs_, [](ChainJob& job) -> Element& { return job.coefficient; });
    Domain<F>& curve = walk_.state.curve;
    pieces_.run([&] { curve = Domain<F>::affine(Curve<F>::from_montgomery(given.x, given.z)); });
    warpside::decompress(basis_, plan_, torsion, curve, exact(given.x), jobs_, shape_.bits[0], faults_,
                         pieces_);
    pieces_.run([&] {
      DegreeExponents order{};
      order[prime_index(torsion)] = plan_.exponent_of(torsion);
      check_basis(curve, basis_, order, faults_, walk_.state.prime_order_points);
      store_points<3>(jobs_, basis_.data(), 3, [](ChainJob& job, int k) -> Element& { return job.basis[k]; });
    });
  }

  const ChainPlan& plan_;
  const Jobs<F>& jobs_;
  const ChainShape shape_;
  Pieces<F>& pieces_;
  Walk<F> walk_;
  Faults<F> faults_;
  Basis<F> basis_;
  std::array<Point<F>, kMaxChainPoints + 2> points_;
};

}  // namespace warpside
