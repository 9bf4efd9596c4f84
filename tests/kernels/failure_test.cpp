// Whether a step succeeds is public, so it must not depend on the key. Taint checkers cannot see this.
#include <cmath>

#include "host/actions/keys.h"
#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/make_kernels.h"
#include "kernels/fp_cpu/portable.h"
#include "tests/support/backends.h"
#include "tests/support/direct.h"
#include "tests/support/planted.h"

namespace warpside::testing {
namespace {

// Which prime of each group takes the whole bound, and with which sign.
struct KeyShape {
  int sign;
  bool on_largest;
};
constexpr std::array<KeyShape, 5> kKeyShapes{{{0, false}, {1, false}, {-1, false}, {1, true}, {-1, true}}};

// As near to the shape as the set's variant allows.
SecretBytes key_of(const SetData& set, KeyShape shape) {
  const Plan& plan = *set.plan;
  Exponents exponents{};
  for (const Group& group : std::span(plan.groups).first(plan.group_count)) {
    const int least = plan.variant == Variant::kDummyFree ? group.bound % 2 : 0;
    const int magnitude = shape.sign == 0 ? least : group.bound;
    const bool negative = shape.sign < 0 && magnitude > 0 && plan.variant != Variant::kPositive;
    exponents[group.first + (shape.on_largest ? group.size - 1 : 0)] =
        magnitude | (negative ? 1 << kSignBit : 0);
  }
  return encode_exponents(plan, set.format, exponents);
}

// Failures beyond a rate of 1 / the group's smallest prime.
struct Excess {
  double failures = 0;
  double variance = 0;
};

// Watches the public debts of a pack from outside, as an attacker would.
void watch(const Plan& plan, const CpuKernel<Actions>& kernel, std::vector<ActionJob> jobs,
           std::vector<Excess>& by_group) {
  std::vector<ActionJob*> pack;
  pack.reserve(jobs.size());
  for (ActionJob& job : jobs) pack.push_back(&job);
  while (std::any_of(jobs.begin(), jobs.end(), [](const ActionJob& job) { return is_running(job); })) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the kernel changes the jobs.
    const std::vector<ActionJob> before = jobs;
    kernel.advance(plan, pack.data(), nullptr, {});
    for (size_t lane = 0; lane < jobs.size(); lane++) {
      const Round& round = plan.rounds[before[lane].round];
      for (const int g : std::span(plan.steps).subspan(round.first, round.size)) {
        if (before[lane].debt[g] == 0) continue;
        const double rate = 1.0 / plan.primes[plan.groups[g].first].degree;
        by_group[g].failures += (jobs[lane].debt[g] == before[lane].debt[g] ? 1 : 0) - rate;
        by_group[g].variance += rate * (1 - rate);
      }
    }
  }
}

// The largest excess of any group under any key, in standard deviations. Groups that seldom fail are
// pooled with the next.
double worst_deviation(const Catalog& catalog, const std::string& name, const CpuKernel<Actions>& kernel,
                       int packs) {
  const SetData& set = *find_set(catalog, name);
  const RandomSource random = seeded_random(2027);
  double worst = 0;
  for (const KeyShape shape : kKeyShapes) {
    if (shape.on_largest && set.plan->group_count == set.plan->prime_count) continue;
    const ActionTask task(catalog,
                          {.set = name, .operation = Operation::kPublicKey, .secrets = {key_of(set, shape)}});
    std::vector<Excess> by_group(set.plan->group_count);
    for (int n = 0; n < packs; n++) {
      std::vector<ActionJob> jobs(kernel.lanes);
      Result result;
      for (ActionJob& job : jobs)
        EXPECT_TRUE(start_job(task, 0, random, job, result)) << result.status.message;
      watch(*set.plan, kernel, jobs, by_group);
    }
    Excess pool;
    for (const Excess& group : by_group) {
      pool = {pool.failures + group.failures, pool.variance + group.variance};
      if (pool.variance < 8) continue;
      worst = std::max(worst, std::abs(pool.failures) / std::sqrt(pool.variance));
      pool = {};
    }
  }
  EXPECT_GT(worst, 0) << "too few steps were seen";
  return worst;
}

template <class Failures>
double worst_on_toy(const std::string& name) {
  return worst_deviation(toy::kCatalog, name, make_kernels<Portable, CpuActions, Failures>(toy::Widths{})[0],
                         1000);
}

constexpr double kTolerance = 4;

TEST(FailureRates, AreTheSameForEveryKey) {
  for (const char* set : {"csidh-63", "ctidh-63", "positive-63", "dummy-free-63"}) {
    EXPECT_LT(worst_on_toy<EvenFailures>(set), kTolerance) << set;
  }
}

TEST(FailureRates, AreTheSameForEveryRealKey) {
  const CpuKernel<Actions>& kernel = cpu_backend(Backend::kAuto).kernels.of<Actions>()[0];
  for (const SetData& set : kCatalog.sets) {
    if (set.field->name != "p512") continue;
    EXPECT_LT(worst_deviation(kCatalog, std::string(set.name), kernel, 6), kTolerance) << set.name;
  }
}

TEST(FailureRates, RevealDummiesThatAlwaysSucceed) {
  EXPECT_GT(worst_on_toy<DummiesAlwaysSucceed>("csidh-63"), 2 * kTolerance);
  EXPECT_GT(worst_on_toy<DummiesAlwaysSucceed>("positive-63"), 2 * kTolerance);
}

TEST(FailureRates, RevealTheDegreeWithoutTheCoin) {
  EXPECT_GT(worst_on_toy<NoCoin>("ctidh-63"), 2 * kTolerance);
}

// Two steps, one of each group, from points that the test chooses.
class ExactFailures : public ::testing::Test {
 protected:
  using F = Fp<Portable<toy::Field>>;

  static F element(const Int& n) { return F::from_representative({n.get_ui(), 0}); }
  static Int value(const F& x) { return x.representative()[0]; }

  // The point of one side has the given order; the other has all the remaining primes.
  void check(const Int& order, std::array<int, 2> primes, std::array<int, 2> signs) const {
    const std::array<Int, 2> orders{order, (f_.p + 1) / 4 / order};
    std::array<Point<F>, 2> points;
    for (int side = 0; side < 2; side++) {
      points[side] = {element(orders[side] == 1 ? 1 : f_.point_of_order(start_, 1 - 2 * side, orders[side])),
                      element(orders[side] == 1 ? 0 : 1)};
    }
    make_current<F::Backend>(set_.plan->modulus);
    ActionJob job{};
    job.debt = {1, 1};
    const Pack<uint64_t, ActionJob> pack{{&job}};
    Pieces<F> pieces;
    SimbaBatch<F, NoCoin> batch(*set_.plan, pack, F::Mask::all(), pieces);
    const auto group_of = [](int prime) { return prime < 2 ? 0 : 1; };
    for (int i = 0; i < 2; i++) {
      job.exponents[primes[i]] = signs[i] < 0 ? 1 | 1 << kSignBit : 1;
      batch.add_step(group_of(primes[i]), 0);
    }
    auto curve = Curve<F>::from_montgomery(element(start_), element(1));
    ChaCha<uint64_t> random{};
    batch.run(curve, random, [&](F::Mask on_twist) { return points[on_twist.as_bit()]; });

    std::vector<int> applied(f_.primes.size());
    for (int i = 0; i < 2; i++) {
      const bool has_kernel = orders[signs[i] < 0 ? 1 : 0] % f_.primes[primes[i]] == 0;
      ASSERT_EQ(job.debt[group_of(primes[i])] == 0, has_kernel)
          << "order " << order << ", degree " << f_.primes[primes[i]];
      applied[primes[i]] = has_kernel ? signs[i] : 0;
    }
    ASSERT_EQ(f_.mod(value(curve.coefficient()) * f_.inverse(value(curve.e))), f_.act(start_, applied));
  }

  const SetData& set_ = *find_set(toy::kCatalog, "ctidh-20");
  const Reference f_{*set_.field};
  const Int start_ = f_.act(0, {1, 0, 0, 0, 0, 0});
};

TEST_F(ExactFailures, AStepFindsItsKernelExactlyWhenItsDegreeDividesTheOrder) {
  for (int subset = 0; subset < 64; subset++) {
    Int order = 1;
    for (int i = 0; i < 6; i++) order *= (subset >> i & 1) != 0 ? f_.primes[i] : 1;
    for (int choice = 0; choice < 2 * 4 * 4; choice++) {
      const int small = choice % 2;
      const int large = 2 + choice / 2 % 4;
      const std::array signs{1 - 2 * (choice / 8 % 2), 1 - 2 * (choice / 16)};
      ASSERT_NO_FATAL_FAILURE(check(order, {large, small}, signs));
      ASSERT_NO_FATAL_FAILURE(check(order, {small, large}, signs));
    }
  }
}

}  // namespace
}  // namespace warpside::testing
