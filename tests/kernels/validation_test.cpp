// Validation by one random point: which points pass, and who must not rely on it.
#include "kernels/isogeny/validation.h"

#include <sodium.h>

#include <cmath>

#include "host/actions/plans.h"
#include "host/devices/cpu/current_modulus.h"
#include "kernels/fp_cpu/portable.h"
#include "kernels/isogeny/simba.h"
#include "tests/support/backends.h"
#include "tests/support/direct.h"

namespace warpside::testing {
namespace {

// The toy fields are too small to get this plan by themselves.
class OnePoint {
  using F = Fp<Portable<toy::Field>>;

 public:
  explicit OnePoint(const FieldData& field) : plan_(*field.plan) {
    plan_.validation = {.first_prime = plan_.prime_count - 1, .log2_order = 0, .max_rounds = 1};
    make_current<F::Backend>(plan_.modulus);
  }

  [[nodiscard]] bool passes(uint32_t a, uint32_t x) const {
    const auto element = [](uint32_t n) { return F::from_representative({n}); };
    const auto draw = [&] { return Point<F>{element(x), element(1)}; };
    Pieces<F> pieces;
    const Verdict<F> verdict =
        examine_order(plan_, Curve<F>::from_montgomery(element(a), element(1)), draw, F::Mask::all(), pieces);
    EXPECT_EQ(verdict.supersingular.bits, (~verdict.ordinary).bits) << "A = " << a << ", x = " << x;
    return verdict.supersingular.bits != 0;
  }

 private:
  Plan plan_;
};

TEST(Validation, APointPassesExactlyIfTheGroupOrderKillsIt) {
  const FieldData& field = *find_set(toy::kCatalog, "csidh-9")->field;
  const Reference f(field);
  const OnePoint check(field);
  for (uint32_t a = 0; a < f.p; a++) {
    if (f.mod(a * a) == 4) continue;
    for (uint32_t x = 0; x < f.p; x++)
      ASSERT_EQ(check.passes(a, x), !f.multiply(a, Int(x), f.p + 1)) << "A = " << a << ", x = " << x;
  }
}

void check_shares(const char* set) {
  const FieldData& field = *find_set(toy::kCatalog, set)->field;
  const Reference f(field);
  const OnePoint check(field);
  // The curve of -A is the twist, and has the negated abscissas.
  for (uint32_t a = 0; 2 * a < f.p; a++) {
    if (a == 2) continue;
    int passing = 0;
    for (uint32_t x = 0; x < f.p; x++) passing += check.passes(a, x) ? 1 : 0;
    if (f.is_supersingular(a)) {
      ASSERT_EQ(passing, f.p) << "A = " << a;
    } else {
      ASSERT_LE(passing, 4 * std::sqrt(f.p.get_d()) + 4) << "A = " << a;
    }
  }
}

TEST(Validation, EveryPointOfAValidCurvePassesAndFewOfAnyOther) {
  check_shares("csidh-9");
  check_shares("csidh-11");
}

// One SIMBA batch with a step in each group, on a curve that has not been validated, whose first point is x.
// Returns whether the curve passed, and requires that nothing has changed otherwise.
bool passes_first_test(const Plan& plan, const Exponents& key, uint32_t a, uint32_t x) {
  using F = Fp<Portable<toy::Field>>;
  const auto element = [](uint32_t n) { return F::from_representative({n}); };
  ActionJob job{};
  job.exponents = key;
  job.first_test = FirstTest::kPending;
  std::fill_n(job.debt.begin(), plan.group_count, 1);
  const ActionJob before = job;
  const Pack<uint64_t, ActionJob> pack{{&job}};
  Pieces<F> pieces;
  SimbaBatch<F> batch(plan, pack, F::Mask::all(), pieces);
  for (int g = 0; g < plan.group_count; g++) batch.add_step(g, 0);
  const auto start = Curve<F>::from_montgomery(element(a), element(1));
  Curve<F> curve = start;
  ChaCha<uint64_t> random{};
  batch.run(curve, random, [&](F::Mask /*on_twist*/) { return Point<F>{element(x), element(1)}; });

  if (job.first_test == FirstTest::kNotNeeded) return true;
  EXPECT_EQ(job.first_test, FirstTest::kFailed);
  EXPECT_TRUE(job.debt == before.debt && job.exponents == key && curve.a.limbs == start.a.limbs &&
              curve.d.limbs == start.d.limbs);
  return false;
}

TEST(Validation, TheFirstKernelPassesExactlyIfTheGroupOrderKillsItsPointWhateverTheKey) {
  const FieldData& field = *find_set(toy::kCatalog, "csidh-9")->field;
  const Reference f(field);
  make_current<Portable<toy::Field>>(field.plan->modulus);
  const Plan grouped = with_groups(*field.plan, {1, 2});
  for (uint32_t a = 0; a < f.p; a++) {
    for (uint32_t x = 0; x < f.p; x++) {
      const bool expected = f.mod(a * a) != 4 && !f.multiply(a, Int(x), f.p + 1);
      ASSERT_EQ(passes_first_test(*field.plan, {1, 0, 1 | 1 << kSignBit}, a, x), expected) << a << ", " << x;
      for (const Exponents& key : {Exponents{}, Exponents{0, 0, 1}})
        ASSERT_EQ(passes_first_test(grouped, key, a, x), expected) << a << ", " << x;
    }
  }
}

TEST(Validation, NoCurveOnTheSurfacePassesTheFirstTest) {
  const FieldData& field = *find_set(toy::kCatalog, "csidh-11")->field;
  const Reference f(field);
  make_current<Portable<toy::Field>>(field.plan->modulus);
  std::array<int, 2> seen{};
  for (uint32_t a = 0; a < f.p; a++) {
    if (f.mod(a * a) == 4 || !f.is_supersingular(a)) continue;
    const bool is_on_surface = mpz_legendre(f.mod(Int(a) * a - 4).get_mpz_t(), f.p.get_mpz_t()) == 1;
    seen[is_on_surface ? 1 : 0]++;
    for (uint32_t x = 0; x < f.p; x += 7)
      ASSERT_EQ(passes_first_test(*field.plan, {1}, a, x), !is_on_surface) << a << ", " << x;
  }
  EXPECT_TRUE(seen[0] > 0 && seen[1] > 0);
}

// An ordinary curve on which the first point that a seed of zeros gives has order 3.
Bytes curve_against_the_zero_seed(const FieldData& field) {
  const Reference f(field);
  Words stream{};
  const std::array<uint8_t, 32> zeros{};
  crypto_stream_chacha20(reinterpret_cast<uint8_t*>(stream.data()), field.bytes(), zeros.data(),
                         zeros.data());
  stream[field.bytes() / 4 - 1] >>= 8 * field.bytes() - (field.bits - 1);
  const Int x = f.mod(from_words(stream) * f.inverse(Int(1) << (8 * field.bytes())));
  const Int a = f.mod((1 - 6 * x * x - 3 * x * x * x * x) * f.inverse(4 * x * x * x));
  EXPECT_FALSE(f.multiply(a, x, 3));
  EXPECT_TRUE(f.multiply(a, Int(5), f.p + 1));
  return f.encode(a);
}

TEST(Validation, ACurveThatIsBuiltForAKnownPointIsRefused) {
  const Bytes curve = curve_against_the_zero_seed(*find_set(kCatalog, "ctidh-2048")->field);
  const auto device = rig_of(Backend::kPortable, {}, false).make_device(Kernels::kProduction);
  const auto verdict = [&](const char* set, const RandomSource& random) {
    return run_direct(kCatalog, *device, {.set = set, .operation = Operation::kValidate, .curves = {curve}},
                      random)[0]
        .status.code;
  };
  for (const char* set : {"ctidh-2048", "derandomized-2048", "derandomized-2048-dummy-free"})
    EXPECT_EQ(verdict(set, seeded_random(1)), Code::kOrdinaryCurve) << set;

  // The curve does pass a single point that its maker knew.
  const auto no_randomness = [](std::span<uint8_t> bytes) {
    std::ranges::fill(bytes, 0);
    return true;
  };
  EXPECT_EQ(verdict("ctidh-2048", no_randomness), Code::kOk);
}

TEST(Validation, SmallFieldsAndDerandomizedSetsKeepTheProof) {
  for (const Catalog* catalog : {&kCatalog, &toy::kCatalog}) {
    for (const SetData& set : catalog->sets) {
      const bool needs_proof = set.field->bits < 263 || set.name.starts_with("derandomized");
      EXPECT_EQ(set.plan->validation.log2_order > 128 * set.field->bits, needs_proof) << set.name;
      EXPECT_EQ(set.plan->validates_in_first_round(), !needs_proof) << set.name;
    }
  }
}

}  // namespace
}  // namespace warpside::testing
