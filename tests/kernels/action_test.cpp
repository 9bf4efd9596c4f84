// The executor and the regrouping, on toy fields, against point counting and the reference action.
#include <algorithm>
#include <random>
#include <set>

#include "host/workload/direct_run.h"
#include "tests/support/backends.h"
#include "tests/support/direct.h"

namespace warpside::testing {
namespace {

template <class T>
struct ActionTest : BackendTest<T> {
  std::vector<Result> run(const Request& request) {
    return run_direct(toy::kCatalog, *this->rig().make_device(Kernels::kToy), request);
  }
};
TYPED_TEST_SUITE(ActionTest, Backends, BackendNames);

SecretBytes signed_bytes(const std::vector<int>& exponents) { return {exponents.begin(), exponents.end()}; }

TYPED_TEST(ActionTest, ValidationOfEveryTinyCurveEqualsPointCounting) {
  const Bench f = this->tiny();
  constexpr int kTries = 4;
  Request request{.set = "csidh-9", .operation = Operation::kValidate};
  for (int i = 0; i < kTries * f.p; i++) request.curves.push_back(f.encode(i / kTries));
  const auto results = this->run(request);
  for (int a = 0; a < f.p; a++) {
    const Code otherwise = f.mod(a * a - 4) == 0 ? Code::kSingularCurve : Code::kOrdinaryCurve;
    const Code expected = f.is_supersingular(a) ? Code::kOk : otherwise;
    for (int i = 0; i < kTries; i++) ASSERT_EQ(results[kTries * a + i].status.code, expected) << "A = " << a;
  }
}

// p = 1847 = 7 mod 8. The valid curves are those that keys reach from A = 0.
TYPED_TEST(ActionTest, ValidationRefusesTheSurface) {
  const Reference f(*find_set(toy::kCatalog, "csidh-11")->field);
  static const std::vector<Int> supersingular = f.supersingular_curves();
  std::set<Int> orbit;
  for (Int a = 0; orbit.insert(a).second;) a = f.act(a, {1, 0, 0});
  ASSERT_EQ(orbit.size(), 43U);  // The class number of Z[sqrt(-1847)].
  ASSERT_GT(supersingular.size(), orbit.size());

  Request request{.set = "csidh-11", .operation = Operation::kValidate};
  for (int a = 0; a < f.p; a++) request.curves.push_back(f.encode(a));
  const auto results = this->run(request);
  for (int a = 0; a < f.p; a++) {
    Code expected = f.mod(a * a - 4) == 0 ? Code::kSingularCurve : Code::kOrdinaryCurve;
    if (std::ranges::binary_search(supersingular, Int(a)))
      expected = orbit.contains(a) ? Code::kOk : Code::kCurveOnSurface;
    ASSERT_EQ(results[a].status.code, expected) << "A = " << a;
  }

  // Nothing is derived from a curve of the surface, even in a pack with a valid one.
  const Int surface = *std::ranges::find_if(supersingular, [&](const Int& a) { return !orbit.contains(a); });
  const Int valid = *orbit.rbegin();
  const auto shared = this->run({.set = "csidh-11",
                                 .operation = Operation::kDerive,
                                 .secrets = {signed_bytes({2, -1, 1})},
                                 .curves = {f.encode(surface), f.encode(valid)}});
  EXPECT_EQ(shared[0].status.code, Code::kCurveOnSurface);
  EXPECT_TRUE(shared[0].curve.empty());
  EXPECT_EQ(shared[1].curve, f.encode_secret(f.act(valid, {2, -1, 1})));
}

TYPED_TEST(ActionTest, EveryTinyKeyOnEveryTinyCurve) {
  const Bench f = this->tiny();
  const auto curves = f.supersingular_curves();
  ASSERT_EQ(curves.size(), 27U);  // The class number of Z[sqrt(-419)].
  Request request{.set = "csidh-9", .operation = Operation::kDerive};
  Request from_base{.set = "csidh-9", .operation = Operation::kPublicKey};
  std::vector<SecretBytes> expected;
  for (const Int& a : curves) {
    for (int n = 0; n < 125; n++) {
      const std::vector<int> exponents{n % 5 - 2, n / 5 % 5 - 2, n / 25 - 2};
      (a == 0 ? from_base : request).secrets.push_back(signed_bytes(exponents));
      if (a != 0) request.curves.push_back(f.encode(a));
      const bool is_refused = a != 0 && exponents == std::vector{0, 0, 0};
      expected.push_back(is_refused ? SecretBytes() : f.encode_secret(f.act(a, exponents)));
    }
  }
  auto results = this->run(from_base);
  for (const Result& result : this->run(request)) results.push_back(result);
  for (size_t i = 0; i < results.size(); i++) ASSERT_EQ(results[i].curve, expected[i]) << i;
}

std::vector<int> exponents_of(const SetData& set, const SecretBytes& key) {
  std::vector<int> exponents;
  for (const uint8_t byte : key) {
    if (set.format == KeyFormat::kInt8) exponents.push_back(static_cast<int8_t>(byte));
    if (set.format == KeyFormat::kInt4)
      exponents.insert(exponents.end(), {((byte >> 4) ^ 8) - 8, ((byte & 15) ^ 8) - 8});
  }
  return exponents;
}

// Their plans have deep, lopsided and multiplication-based strategies.
TYPED_TEST(ActionTest, GeneratedKeysOfEveryToySet) {
  for (const SetData& set : toy::kCatalog.sets) {
    const Reference f(*set.field);
    Request exchange{.set = std::string(set.name), .operation = Operation::kDerive};
    std::vector<SecretBytes> shared;
    for (const Result& pair :
         this->run({.set = exchange.set, .operation = Operation::kGenerate, .count = 70})) {
      const auto exponents = exponents_of(set, pair.private_key);
      const Int a = f.act(0, exponents);
      ASSERT_EQ(pair.curve, f.encode_secret(a)) << set.name;
      if (a == 0) continue;
      exchange.secrets.push_back(pair.private_key);
      exchange.curves.push_back(f.encode(a));
      shared.push_back(f.encode_secret(f.act(a, exponents)));
    }
    const auto results = this->run(exchange);
    for (size_t i = 0; i < shared.size(); i++) ASSERT_EQ(results[i].curve, shared[i]) << set.name;
  }
}

// Its cap is one round, so a single failed step would show as an error.
TYPED_TEST(ActionTest, TheDerandomizedActionNeedsNoRandomnessAndNeverFails) {
  const SetData& set = *find_set(toy::kCatalog, "derandomized-dummy-free-63");
  const Reference f(*set.field);
  ASSERT_EQ(round_cap(*set.plan, Bounds(f.primes.size(), 1)), 1);
  const std::vector<int> exponents{1, -1, -1, 1, 1, 1, -1, 1, -1, -1, 1, -1, 1, -1};
  Request request{
      .set = std::string(set.name), .operation = Operation::kDerive, .secrets = {signed_bytes(exponents)}};
  Int a = 0;
  for (int i = 0; i < 200; i++) request.curves.push_back(f.encode(a = f.act(a, exponents)));
  const auto results = run_direct(toy::kCatalog, *this->rig().make_device(Kernels::kToy), request,
                                  [](std::span<uint8_t> /*bytes*/) { return false; });
  for (size_t i = 0; i + 1 < results.size(); i++) {
    ASSERT_EQ(Bytes(results[i].curve.begin(), results[i].curve.end()), request.curves[i + 1])
        << results[i].status.message;
  }
}

TYPED_TEST(ActionTest, RawActionsAmongInvalidCurves) {
  const Reference f(*find_set(toy::kCatalog, "csidh-63")->field);
  std::mt19937 random(7);
  const std::vector<uint32_t> bounds{127, 0, 9, 1, 2, 3, 4, 5, 6, 7, 1, 1, 0, 2};
  Request request{.set = "csidh-63", .operation = Operation::kAct, .bounds = bounds};
  std::vector<Result> expected;
  Int a = 0;
  for (int i = 0; i < 45; i++) {
    std::vector<int> exponents;
    exponents.reserve(bounds.size());
    for (const int bound : bounds)
      exponents.push_back(i == 1 ? -bound : static_cast<int>(random() % (2 * bound + 1)) - bound);
    request.secrets.push_back(signed_bytes(exponents));
    if (i % 4 == 3) {
      request.curves.push_back(f.encode(a + 1));
      expected.push_back({{Code::kOrdinaryCurve, ""}});
    } else {
      request.curves.push_back(f.encode(a));
      a = f.act(a, exponents);
      expected.push_back({{}, {}, f.encode_secret(a)});
    }
  }
  Request in_public = request;
  in_public.operation = Operation::kActPublicVartime;
  in_public.bounds.clear();
  for (const auto& results : {this->run(request), this->run(in_public)}) {
    for (size_t i = 0; i < results.size(); i++) {
      ASSERT_EQ(results[i].status.code, expected[i].status.code) << i;
      ASSERT_EQ(results[i].curve, expected[i].curve) << i;
    }
  }
}

// The toy fields are too small to get a first test by themselves.
TYPED_TEST(ActionTest, AJobThatFailsItsFirstTestGetsTheCauseAndLeavesTheOthersTheirResults) {
  const Reference f(*find_set(toy::kCatalog, "csidh-63")->field);
  std::vector<int> exponents(f.primes.size());
  exponents[0] = exponents[5] = 1;
  const Int a = f.act(0, exponents);
  const std::vector<Code> codes{Code::kOk, Code::kOrdinaryCurve, Code::kOk, Code::kSingularCurve, Code::kOk};
  // Under a bound of zero there is no step, and so no first test.
  for (const uint32_t bound : {1, 0}) {
    for (int& exponent : exponents) exponent *= static_cast<int>(bound);
    const ActionTask task(toy::kCatalog,
                          {.set = "csidh-63",
                           .operation = Operation::kAct,
                           .secrets = {signed_bytes(exponents)},
                           .curves = {f.encode(a), f.encode(a + 1), f.encode(a), f.encode(2), f.encode(a)},
                           .bounds = {bound}});
    const RandomSource random = seeded_random(5);
    std::vector<ActionJob> jobs(codes.size());
    std::vector<Result> results(jobs.size());
    for (size_t i = 0; i < jobs.size(); i++) {
      ASSERT_TRUE(start_job(task, i, random, jobs[i], results[i]));
      jobs[i].stage = Stage::kActing;
      jobs[i].first_test = FirstTest::kPending;
    }
    run_to_end<Actions>(*this->rig().make_device(Kernels::kToy), task.plan(), jobs);
    for (size_t i = 0; i < jobs.size(); i++) {
      task.finish(jobs[i], results[i]);
      const bool is_valid = codes[i] == Code::kOk;
      EXPECT_EQ(results[i].status.code, codes[i]) << i;
      EXPECT_EQ(results[i].curve, is_valid ? f.encode_secret(f.act(a, exponents)) : SecretBytes{}) << i;
      const bool was_validated = jobs[i].validation_rounds_left < task.plan().validation.max_rounds;
      EXPECT_EQ(was_validated, !is_valid || bound == 0) << i;
    }
  }
}

TYPED_TEST(ActionTest, DifferentPublicVectorsShareGroupsOfPrimes) {
  const FieldData& field = *find_set(toy::kCatalog, "csidh-63")->field;
  const Reference f(field);
  std::mt19937 random(8);
  Request request{.set = "csidh-63", .operation = Operation::kActPublicVartime};
  std::vector<SecretBytes> expected;
  for (int i = 0; i < 8; i++) {
    std::vector<int> exponents(f.primes.size());
    for (size_t k = i % 4; k < exponents.size(); k += 4) exponents[k] = random() % 2 == 0 ? 3 : -2;
    request.secrets.push_back(signed_bytes(exponents));
    expected.push_back(f.encode_secret(f.act(0, exponents)));
  }
  request.secrets.emplace_back(3);
  expected.emplace_back();
  const ActionTask task(toy::kCatalog, request, 8);
  ASSERT_LT(task.plan().group_count, task.plan().prime_count);
  const auto results = run_task(*this->rig().make_device(Kernels::kToy), task, seeded_random(9));
  for (size_t i = 0; i < results.size(); i++) EXPECT_EQ(results[i].curve, expected[i]) << i;
  EXPECT_EQ(results.back().status.code, Code::kWrongLength);

  // Groups gain nothing in one lane or for equal vectors, and their sums must fit a pass.
  EXPECT_EQ(&ActionTask(toy::kCatalog, request, 1).plan(), field.plan);
  Request equal = request;
  equal.secrets.assign(8, request.secrets[0]);
  EXPECT_EQ(&ActionTask(toy::kCatalog, equal, 8).plan(), field.plan);
  for (size_t i = 0; i < 8000; i++) request.secrets.push_back(SecretBytes(request.secrets[i % 8]));
  request.secrets[0][0] = request.secrets[0][1] = 64;
  EXPECT_EQ(&ActionTask(toy::kCatalog, request, 8).plan(), field.plan);
}

TYPED_TEST(ActionTest, AJobThatStopsEarlyGivesNoCurve) {
  const ActionTask task(toy::kCatalog, {.set = "csidh-63", .operation = Operation::kGenerate, .count = 1});
  ActionJob job{};
  Result result;
  ASSERT_TRUE(start_job(task, 0, seeded_random(3), job, result));
  const auto device = this->rig().make_device(Kernels::kToy);
  device->advance(task.kind().program, std::array<void*, 1>{&job});
  device->release(task.kind().program, std::array<void*, 1>{&job});
  EXPECT_EQ(job.round, 1);
  task.finish(job, result);
  EXPECT_TRUE(result.curve.empty());
}

TYPED_TEST(ActionTest, ReachingACapIsAnErrorAndNeverAnAnswer) {
  const Bench f = this->tiny();
  const Int a = f.supersingular_curves()[1];
  const ActionTask task(
      toy::kCatalog,
      {.set = "csidh-9", .operation = Operation::kDerive, .secrets = {{2, 2, 2}}, .curves = {f.encode(a)}});
  const RandomSource random = seeded_random(3);
  std::vector<ActionJob> jobs(128);
  std::vector<Result> results(jobs.size());
  for (size_t i = 0; i < jobs.size(); i++) {
    ASSERT_TRUE(start_job(task, 0, random, jobs[i], results[i]));
    // Each cap is met about half of the time.
    if (i % 2 == 0) jobs[i].validation_rounds_left = 1;
    if (i % 2 == 1) jobs[i].action_rounds_left = 3;
  }
  run_to_end<Actions>(*this->rig().make_device(Kernels::kToy), task.plan(), jobs);
  std::array<int, 2> capped{};
  for (size_t i = 0; i < jobs.size(); i++) {
    task.finish(jobs[i], results[i]);
    const bool is_capped = results[i].status.code == Code::kOutOfRounds;
    capped[i % 2] += is_capped ? 1 : 0;
    ASSERT_EQ(results[i].curve, is_capped ? SecretBytes{} : f.encode_secret(f.act(a, {2, 2, 2})));
  }
  for (const int count : capped) EXPECT_TRUE(count > 0 && count < 64) << count;
}

}  // namespace
}  // namespace warpside::testing
