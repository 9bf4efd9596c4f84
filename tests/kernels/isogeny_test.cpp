// Velu and square-root Velu against the reference, at every degree of every field.
#include <algorithm>
#include <map>

#include "host/actions/shapes.h"
#include "kernels/isogeny/sqrt_velu.h"
#include "tests/support/backends.h"

namespace warpside::testing {
namespace {

template <class T>
using IsogenyTest = BackendTest<T>;
TYPED_TEST_SUITE(IsogenyTest, Backends, BackendNames);

const std::vector<Int> kPoints{101, 202};

struct Known {
  Int curve;
  Int kernel;
  Reference::Isogeny isogeny;
};

// A kernel for each of primes[first, end), from a point whose order divides their product.
// NOLINTNEXTLINE(misc-no-recursion)
void split(const Reference& f, const Int& a, const Abscissa& x, size_t first, size_t end,
           std::vector<Abscissa>& kernels) {
  if (end - first == 1) {
    kernels[first] = x;
    return;
  }
  const size_t middle = (first + end) / 2;
  const auto times = [&](size_t from, size_t to) {
    Int factor = 1;
    for (size_t i = from; i < to; i++) factor *= f.primes[i];
    return f.multiply(a, x, factor);
  };
  split(f, a, times(middle, end), first, middle, kernels);
  split(f, a, times(first, middle), middle, end, kernels);
}

// An isogeny of each degree from a curve other than A = 0. The back ends share these.
const std::vector<Known>& known_isogenies(const Bench& f) {
  static std::map<Int, std::vector<Known>> by_modulus;
  auto& known = by_modulus[f.p];
  if (!known.empty()) return known;
  const Int a = f.isogeny(0, f.point_of_order(0, 1, 7), 7).codomain;
  std::vector<Abscissa> kernels(f.primes.size());
  split(f, a, f.multiply(a, Int(10), Int(1) << f.field.plan->twos), 0, kernels.size(), kernels);
  for (size_t i = 0; i < kernels.size(); i++) {
    const Int kernel = kernels[i] ? *kernels[i] : f.point_of_order(a, -1, f.primes[i]);
    known.push_back({a, kernel, f.isogeny(a, kernel, f.primes[i], kPoints)});
  }
  return known;
}

// One lane for each candidate, with that candidate as its secret degree.
void check(const Bench& f, int first, int candidates, int images, IsogenyShape shape) {
  const auto& known = known_isogenies(f);
  std::vector<Probe> probes;
  for (int i = 0; i < candidates; i++) {
    Probe& probe = probes.emplace_back(Probe{{}, {}, static_cast<uint32_t>(i), 0});
    const std::vector<Int> values{known[first + i].curve, known[first + i].kernel, kPoints[0], kPoints[1]};
    for (size_t k = 0; k < values.size(); k++) {
      probe.in[2 * k] = to_words(f.mod(values[k] * (k + 2)));
      probe.in[2 * k + 1] = to_words(k + 2);
    }
  }
  f.run({ProbeKind::kIsogeny, first, candidates, images, shape}, probes);
  for (int i = 0; i < candidates; i++) {
    SCOPED_TRACE(::testing::Message()
                 << f.field.name << ", degree " << f.primes[first + i] << ", " << +shape.babies << " babies, "
                 << shape.giants << " giants in chunks of " << +shape.chunk);
    const auto& expected = known[first + i].isogeny;
    const auto& out = probes[i].out;
    ASSERT_EQ(f.ratio(out[0], out[1]), expected.codomain);
    for (int k = 0; k < images; k++) ASSERT_EQ(f.ratio(out[4 + 2 * k], out[5 + 2 * k]), expected.images[k]);
  }
}

// With as many giants as the largest candidate takes, or `fewer` less if the babies have room to make up for
// them.
IsogenyShape shape_for(const Bench& f, int first, int candidates, int babies, int fewer, bool by_tree) {
  const int largest = f.primes[first + candidates - 1];
  babies = std::min(babies, f.primes[first] / 4);
  if (babies == 0) return {};
  int giants = largest / 4 / babies;
  if (giants > fewer && largest / 4 - babies * (giants - fewer) < f.kernel.max_babies) giants -= fewer;
  const int longest_chunk = by_tree ? f.kernel.max_babies : std::min(f.kernel.max_babies, kTableRoom - 1);
  return {static_cast<uint16_t>(babies), static_cast<uint16_t>(std::min(giants, longest_chunk)),
          static_cast<uint16_t>(giants), by_tree};
}

// Calls check_some(first, candidates) for every degree: alone, or where lanes cannot be left out, a warp at a
// time.
template <class T, class Check>
void for_every_degree(const Bench& f, Check check_some) {
  const int count = static_cast<int>(f.primes.size());
  const int at_once = T::kRunsWholeWarps && f.field.bits > 512 ? 32 : 1;
  for (int i = 0; i < count; i += at_once) check_some(i, std::min(at_once, count - i));
}

TYPED_TEST(IsogenyTest, VeluAtEveryDegree) {
  for (const Bench& f : this->benches())
    for_every_degree<TypeParam>(f, [&](int i, int candidates) { check(f, i, candidates, 1 + i % 2, {}); });
}

TYPED_TEST(IsogenyTest, SqrtVeluAtEveryDegree) {
  for (const Bench& f : this->benches()) {
    for_every_degree<TypeParam>(f, [&](int i, int candidates) {
      check(f, i, candidates, 1 + i % 2, shape_for(f, i, candidates, f.kernel.max_babies - i % 2, 0, true));
      warpside::Group group = f.field.plan->groups[i];
      group.size = candidates;
      check(f, i, candidates, 1,
            best_shapes(*f.field.plan, group, {OperationCosts::of_radix52(10), f.kernel.max_babies})[2]);
    });
  }
}

TYPED_TEST(IsogenyTest, SqrtVeluInEveryShape) {
  for (const Bench& f : this->benches()) {
    if (f.field.name != "p63" && f.field.name != "p512") continue;
    const int last = static_cast<int>(f.primes.size()) - 1;
    for (int babies = 1; babies <= f.kernel.max_babies; babies++) {
      for (int chunk = 1; chunk <= f.kernel.max_babies && chunk * babies <= f.primes[last] / 4; chunk++) {
        for (const bool by_tree : {true, false}) {
          if (!by_tree && babies * (chunk + 1) > kTableRoom * f.kernel.max_babies) continue;
          IsogenyShape shape = shape_for(f, last, 1, babies, chunk % 3, by_tree);
          shape.chunk = chunk;
          check(f, last, 1, (babies + chunk) % 3, shape);
        }
      }
    }
  }
}

TYPED_TEST(IsogenyTest, EachLaneHasItsOwnSecretDegree) {
  for (const Bench& f : this->benches()) {
    const int count = static_cast<int>(f.primes.size());
    check(f, 0, std::min(count, 9), 2, {});
    const int middle = count / 2;
    const int candidates = std::min(count - middle, 9);
    check(f, middle, candidates, 2, shape_for(f, middle, candidates, f.kernel.max_babies, 0, true));
    check(f, middle, candidates, 1, shape_for(f, middle, candidates, f.kernel.max_babies / 2, 1, false));
    check(f, count - 2, 2, 1, shape_for(f, count - 2, 2, f.kernel.max_babies, 0, true));
  }
}

// These two make the identity's factor of the kernel polynomial zero.
TYPED_TEST(IsogenyTest, SqrtVeluKeepsTheIdentityAndThePointOfOrderTwo) {
  for (const Bench& f : this->benches()) {
    if (f.field.name != "p512") continue;
    constexpr int kFirst = 10;  // 37, 41, 43 and 47
    constexpr int kCandidates = 4;
    std::vector<Probe> probes;
    for (uint32_t i = 0; i < kCandidates; i++) {
      const Known& known = known_isogenies(f)[kFirst + i];
      const std::vector<Int> values{known.curve, 1, known.kernel, 1, 5, 0, 0, 5};
      Probe& probe = probes.emplace_back(Probe{{}, {}, i, 0});
      for (size_t k = 0; k < values.size(); k++) probe.in[k] = to_words(values[k]);
    }
    f.run({ProbeKind::kIsogeny, kFirst, kCandidates, 2, shape_for(f, kFirst, kCandidates, 2, 0, false)},
          probes);
    for (const Probe& probe : probes) {
      EXPECT_NE(probe.out[4], to_words(0));
      EXPECT_EQ(probe.out[5], to_words(0));
      EXPECT_EQ(probe.out[6], to_words(0));
      EXPECT_NE(probe.out[7], to_words(0));
    }
  }
}

}  // namespace
}  // namespace warpside::testing
