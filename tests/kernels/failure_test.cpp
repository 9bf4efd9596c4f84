// Whether a step succeeds is public, so it must not depend on the key. Taint checkers cannot see this.
#include <cmath>

#include "host/cpu/make_kernels.h"
#include "host/keys.h"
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

SecretBytes key_of(const SetData& set, KeyShape shape) {
  Exponents exponents{};
  for (const Group& group : std::span(set.plan->groups).first(set.plan->group_count)) {
    if (shape.sign == 0) continue;
    exponents[group.first + (shape.on_largest ? group.size - 1 : 0)] =
        group.bound | (shape.sign < 0 ? 1 << kSignBit : 0);
  }
  return encode_exponents(*set.plan, set.format, exponents);
}

// Watches the public debts from outside, as an attacker would. Returns the furthest that any group's
// failures lie, under any key, from a rate of 1 / its smallest prime, in standard deviations.
template <class Failures>
double worst_deviation(const std::string& name) {
  constexpr int kJobs = 1200;
  const SetData& set = *find_set(toy::kCatalog, name);
  const Plan& plan = *set.plan;
  const RandomSource random = seeded_random(2027);
  double worst = 0;
  for (const KeyShape shape : kKeyShapes) {
    const Task task(toy::kCatalog,
                    {.set = name, .operation = Operation::kPublicKey, .secrets = {key_of(set, shape)}});
    std::vector<double> tries(plan.group_count);
    std::vector<double> failures(plan.group_count);
    for (int n = 0; n < kJobs; n++) {
      Job job{};
      Result result;
      EXPECT_TRUE(task.start(0, random, job, result));
      while (is_running(job)) {
        const Job before = job;
        Job* const lane = &job;
        advance_pack<Portable<toy::P63>, Failures>(plan, &lane);
        const Round& round = plan.rounds[before.round];
        for (const int group : std::span(plan.steps).subspan(round.first, round.size)) {
          tries[group] += before.debt[group] > 0 ? 1 : 0;
          failures[group] += before.debt[group] > 0 && job.debt[group] == before.debt[group] ? 1 : 0;
        }
      }
    }
    for (int g = 0; g < plan.group_count; g++) {
      const double rate = 1.0 / plan.primes[plan.groups[g].first].degree;
      worst =
          std::max(worst, std::abs(failures[g] - rate * tries[g]) / std::sqrt(tries[g] * rate * (1 - rate)));
    }
  }
  return worst;
}

constexpr double kTolerance = 4;

TEST(FailureRates, AreTheSameForEveryKey) {
  EXPECT_LT(worst_deviation<EvenFailures>("csidh-63"), kTolerance);
  EXPECT_LT(worst_deviation<EvenFailures>("ctidh-63"), kTolerance);
}

TEST(FailureRates, RevealDummiesThatAlwaysSucceed) {
  EXPECT_GT(worst_deviation<DummiesAlwaysSucceed>("csidh-63"), 2 * kTolerance);
}

TEST(FailureRates, RevealTheDegreeWithoutTheCoin) {
  EXPECT_GT(worst_deviation<NoCoin>("ctidh-63"), 2 * kTolerance);
}

// Two steps, one of each group, from points that the test chooses.
class ExactFailures : public ::testing::Test {
 protected:
  using F = Fp<Portable<toy::P20>>;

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
    Job job{};
    job.debt = {1, 1};
    const Pack<uint64_t, Job> pack{{&job}};
    Batch<F, NoCoin> batch(*set_.plan, pack, F::Mask::all());
    const auto group_of = [](int prime) { return prime < 2 ? 0 : 1; };
    for (int i = 0; i < 2; i++) {
      job.exponents[primes[i]] = signs[i] < 0 ? 1 | 1 << kSignBit : 1;
      batch.add_step(group_of(primes[i]));
    }
    auto curve = Curve<F>::from_montgomery(element(start_), element(1));
    ChaCha<uint64_t> random{};
    batch.run_from(points, curve, random);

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
