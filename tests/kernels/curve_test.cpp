// Chains and Elligator: on every point of every curve of the tiny field, where their corners are common.
#include "tests/support/backends.h"

namespace warpside::testing {
namespace {

template <class T>
using CurveTest = BackendTest<T>;
TYPED_TEST_SUITE(CurveTest, Backends, BackendNames);

// The scales are arbitrary.
Probe probe_of(const Bench& f, const Int& a, const Abscissa& x, uint32_t pick) {
  return {{to_words(f.mod(5 * a)), to_words(5), to_words(f.mod(7 * x.value_or(1))), to_words(x ? 7 : 0)},
          {},
          pick,
          0};
}

Abscissa point_of(const Bench& f, const Probe& probe) {
  EXPECT_TRUE(from_words(probe.out[2]) != 0 || from_words(probe.out[3]) != 0) << "(0 : 0) is not a point";
  return f.ratio(probe.out[2], probe.out[3]);
}

// Multiplies each point by each prime, in public and as a secret among all the primes.
void check_chains(const Bench& f, const Int& a, const std::vector<Abscissa>& points) {
  const int count = static_cast<int>(f.primes.size());
  std::vector<Probe> in_secret;
  for (int i = 0; i < count; i++) {
    for (const Abscissa& x : points) in_secret.push_back(probe_of(f, a, x, i));
  }
  f.run({ProbeKind::kMultiply, 0, count}, in_secret);
  for (int i = 0; i < count; i++) {
    std::vector<Probe> in_public;
    in_public.reserve(points.size());
    for (const Abscissa& x : points) in_public.push_back(probe_of(f, a, x, i));
    f.run({ProbeKind::kMultiply, i, 1}, in_public);
    for (size_t k = 0; k < points.size(); k++) {
      const Abscissa found = point_of(f, in_public[k]);
      ASSERT_EQ(point_of(f, in_secret[i * points.size() + k]), found);
      if (found == f.multiply(a, points[k], f.primes[i])) continue;
      // The point may stand in for its multiple only if both generate one group.
      ASSERT_EQ(found, points[k]) << f.field.name << ", degree " << f.primes[i];
      int order = 1;
      while (order < 2 * f.primes[i] && f.multiply(a, found, order)) order++;
      ASSERT_NE(order % f.primes[i], 0);
    }
  }
}

TYPED_TEST(CurveTest, ChainsOnEveryTinyPoint) {
  const Bench f = this->tiny();
  std::vector<Abscissa> points{std::nullopt};
  for (Int x = 0; x < f.p; x++) points.emplace_back(x);
  for (const Int& a : f.supersingular_curves()) check_chains(f, a, points);
}

TYPED_TEST(CurveTest, ChainsOfEveryPrime) {
  for (const Bench& f : this->benches()) {
    check_chains(f, 0, {Int(123), f.point_of_order(0, 1, 3), f.point_of_order(0, -1, 7)});
  }
}

TYPED_TEST(CurveTest, ElligatorOnEveryTinyInput) {
  const Bench f = this->tiny();
  for (const Int& a : f.supersingular_curves()) {
    std::vector<Probe> probes;
    for (uint32_t i = 0; i < 2 * f.p; i++) probes.push_back(probe_of(f, a, Int(i / 2), i % 2));
    f.run({ProbeKind::kElligator}, probes);
    for (uint32_t i = 0; i < probes.size(); i++) {
      const Int u = i / 2;
      const Abscissa x = point_of(f, probes[i]);
      if (a != 0 && f.mod(u * u) == 1) {
        ASSERT_FALSE(x.has_value());
        continue;
      }
      const Int first = a == 0 ? u : f.mod(a * f.inverse(u * u - 1));
      ASSERT_TRUE(x == first || x == f.mod(-first - a)) << "A = " << a << ", u = " << u;
      ASSERT_NE(f.side(a, x.value()), i % 2 == 0 ? -1 : 1) << "A = " << a << ", u = " << u;
    }
  }
}

}  // namespace
}  // namespace warpside::testing
