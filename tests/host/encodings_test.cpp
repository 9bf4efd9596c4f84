// Plain curves, twists and exponents beyond one byte, against plain integer arithmetic.
#include <gtest/gtest.h>

#include <random>

#include "host/actions/sets.h"
#include "params/embedded.h"
#include "tests/support/direct.h"
#include "tests/support/reference.h"
#include "tests/support/rig.h"
#include "tests/support/vectors.h"
#include "tests/toy.h"
#include "warpside/convert.h"
#include "warpside/engine.h"

namespace warpside::testing {
namespace {

// The A of a curve in the known answers, in as many bytes.
template <class Encoded>
Encoded plain(const Reference& f, const Encoded& montgomery) {
  Int value;
  mpz_import(value.get_mpz_t(), montgomery.size(), -1, 1, 0, 0, montgomery.data());
  const Words words = to_words(f.mod(value * f.inverse(Int(1) << 8 * montgomery.size())));
  const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
  return {bytes, bytes + montgomery.size()};
}

TEST(PlainCurves, TheSetsOf2021HaveTheSameKeysInOtherBytes) {
  Engine engine({.defer_gpus = true});
  for (const std::string old : {"csidh-512", "csidh-1024"}) {
    const Reference f(*find_set(kCatalog, old)->field);
    const Case known = cases(old, "exchanges")[0];
    SecretBytes key;
    for (const uint8_t pair : known.private_key) {
      for (const int nibble : {pair >> 4, pair & 15}) key.push_back((nibble ^ 8) - 8);
    }
    const auto secrets = engine.derive(old + "-2021", {key}, {plain(f, known.peer), known.peer});
    EXPECT_EQ(secrets.at(0).secret, plain(f, known.shared));
    EXPECT_EQ(secrets.at(1).status.code, Code::kOrdinaryCurve);
  }
}

TEST(PlainCurves, AnEngineThatServesOnlyThemPassesItsSelfTest) {
  EXPECT_NO_THROW(
      Engine({.backend = Backend::kPortable, .threads = 1, .sets = {"csidh-512-2021"}, .self_test = true}));
}

TEST(Twists, NegateTheExponentsInEitherEncoding) {
  Engine engine({.defer_gpus = true});
  const Reference f(*find_set(kCatalog, "csidh-512")->field);
  std::vector<int> exponents(74);
  exponents[0] = 1;
  exponents[3] = -1;
  const Bytes curve = f.encode(f.act(0, exponents));
  for (int& exponent : exponents) exponent = -exponent;
  const SecretBytes opposite = f.encode_secret(f.act(0, exponents));

  const auto twists = engine.twist("csidh-512", {curve, Bytes(64), f.encode(1), Bytes(64, 255)});
  EXPECT_EQ(twists.at(0).curve, opposite);
  EXPECT_EQ(twists.at(1).curve, SecretBytes(64));
  EXPECT_EQ(twists.at(2).status.code, Code::kOrdinaryCurve);
  EXPECT_EQ(twists.at(3).status.code, Code::kNonCanonicalCurve);
  EXPECT_EQ(engine.twist("csidh-512-2021", {plain(f, curve)}).at(0).curve, plain(f, opposite));
}

TEST(WideExponents, TheTypedCallTakesSixteenBits) {
  std::vector<ExponentVector> vectors(1, ExponentVector(74));
  vectors[0][0] = 130;
  vectors[0][1] = -128;
  // A separate implementation in plain integers computed it.
  EXPECT_EQ(Engine({.defer_gpus = true}).act_public_vartime("csidh-512", vectors, {}).at(0).curve,
            secret_from_hex("8b41d622b3e5d0d6235e8a086f3c2cf13e23b5cf012a6ce93b50bc59a3a2a483"
                            "3e9d100f3a21530a640071cfbd4d45a56f2bfee29d78a5154f65321faa5de304"));
}

#ifndef __SANITIZE_THREAD__  // That build has no toy kernels.
SecretBytes wide(const std::vector<int>& exponents) {
  SecretBytes bytes;
  for (const int exponent : exponents) {
    bytes.push_back(exponent & 0xff);
    bytes.push_back((exponent >> 8) & 0xff);
  }
  return bytes;
}

// The class group of p = 419 has 27 elements, so the reference may reduce the exponents.
TEST(WideExponents, EveryPassIsApplied) {
  const Reference f(*find_set(toy::kCatalog, "csidh-9")->field);
  const auto device = rig_of(Backend::kPortable, {}, false).make_device(Kernels::kToy);
  std::mt19937 random(5);
  for (const int bound : {126, 127, 128, 254, 255, 1000, 32767}) {
    std::vector<int> exponents{bound, -static_cast<int>(random() % bound), 127 - bound};
    std::shuffle(exponents.begin(), exponents.end(), random);
    Request request{.set = "csidh-9",
                    .operation = Operation::kAct,
                    .secrets = {wide(exponents), wide({0, -bound - 1, 0}), SecretBytes(5), SecretBytes(4)},
                    .bounds = {static_cast<uint32_t>(bound)},
                    .wide_exponents = true};
    for (int& exponent : exponents) exponent %= 27;
    const SecretBytes expected = f.encode_secret(f.act(0, exponents));
    const std::vector<Result> results = run_direct(toy::kCatalog, *device, request);
    EXPECT_EQ(results[0].curve, expected) << bound;
    EXPECT_EQ(results[1].status.code, Code::kOutsideKeySpace);
    EXPECT_EQ(results[2].status.code, Code::kWrongLength);
    EXPECT_EQ(results[3].status.message, "the vector has 2 exponents, and needs 3");

    request.operation = Operation::kActPublicVartime;
    request.bounds = {};
    request.secrets.resize(1);
    EXPECT_EQ(run_direct(toy::kCatalog, *device, request)[0].curve, expected) << bound;
  }
}
#endif

TEST(StreamKeys, LieInTheirKeySpaceAndDependOnTheStreamAlone) {
  for (const SetInfo& set : list_sets()) {
    const Converted key = private_key_from_stream(set.name, seeded_random(1));
    EXPECT_TRUE(private_key_to_exponents(set.name, key.bytes).status.ok()) << set.name;
    EXPECT_EQ(private_key_from_stream(set.name, seeded_random(1)).bytes, key.bytes);
    EXPECT_NE(private_key_from_stream(set.name, seeded_random(2)).bytes, key.bytes);
    EXPECT_EQ(private_key_from_stream(set.name, [](auto /*bytes*/) { return false; }).status.code,
              Code::kRandomFailure);
  }
}

TEST(StreamKeys, AreUniformInGroupsOfOnePrime) {
  const RandomSource random = seeded_random(3);
  std::map<int, double> counts;
  for (int i = 0; i < 55; i++) {
    const Converted key = private_key_from_stream("csidh-512-2021", random);
    for (const uint8_t exponent : key.bytes) counts[static_cast<int8_t>(exponent)]++;
  }
  ASSERT_EQ(counts.size(), 11U);
  for (const auto& [exponent, count] : counts) EXPECT_NEAR(count, 370, 75) << exponent;  // four deviations
}

TEST(StreamKeys, AStreamThatRepeatsItselfIsRefused) {
  const Converted key = private_key_from_stream("ctidh-512", [](auto /*zeros*/) { return true; });
  EXPECT_EQ(key.status.message, "the stream is not random: it repeats itself");
}

}  // namespace
}  // namespace warpside::testing
