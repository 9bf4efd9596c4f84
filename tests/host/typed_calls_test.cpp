// The typed calls of an engine, against the known answers of tests/data.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/vectors.h"
#include "warpside/engine.h"

namespace warpside::testing {
namespace {

const std::string kTypedSet = "ctidh-511";
const std::string kField = "p434";

nlohmann::json read_data(const std::string& name) {
  return nlohmann::json::parse(std::ifstream(WARPSIDE_SOURCE "/tests/data/" + name));
}

SecretBytes joined(const nlohmann::json& elements) {
  std::string hex;
  for (const auto& element : elements) hex += element.get<std::string>();
  return secret_from_hex(hex);
}

// From 0x and hex digits to little-endian bytes.
SecretBytes scalar_of(const nlohmann::json& known) {
  const std::string digits = known.at("scalar").get<std::string>().substr(2);
  SecretBytes bytes = secret_from_hex(std::string(digits.size() % 2, '0') + digits);
  std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

Code code_thrown_by(auto call) {
  try {
    call();
  } catch (const CallError& error) {
    EXPECT_EQ(error.what(), error.status.message);
    return error.status.code;
  }
  return Code::kOk;
}

class TypedCalls : public ::testing::Test {
 protected:
  Engine engine{{.defer_gpus = true}};
  const Case known = cases(kTypedSet, "exchanges")[0];
};

TEST_F(TypedCalls, KeysAndSecretsAreTheKnownOnes) {
  EXPECT_EQ(engine.public_keys(kTypedSet, {known.private_key}).at(0).public_key, as_public(known.public_key));
  EXPECT_EQ(engine.derive(kTypedSet, {known.private_key}, {known.peer}).at(0).secret, known.shared);
  // Python's hashlib.shake_256 of that secret.
  EXPECT_EQ(engine.derive_shake256(kTypedSet, {known.private_key}, {known.peer}).at(0).secret,
            secret_from_hex("452c022dd7601b17ace22d51141fcdc4965ee1cf08f15f03bf7f9eba710f0a80"
                            "f84bc4f073c0fe3a335dfe8169ab6c679c446947fb652607471df09690c53a0c"));
}

TEST_F(TypedCalls, BothSidesOfAFreshExchangeAgree) {
  const auto pairs = engine.generate(kTypedSet, 2);
  ASSERT_EQ(pairs.size(), 2U);
  const auto shared = engine.derive(kTypedSet, {pairs[0].private_key, pairs[1].private_key},
                                    {pairs[1].public_key, pairs[0].public_key});
  EXPECT_EQ(shared.at(0).secret.size(), 64U);
  EXPECT_EQ(shared.at(0).secret, shared.at(1).secret);
  EXPECT_TRUE(engine.validate(kTypedSet, {shared[0].secret}).at(0).ok());
}

// In this set a private key is its exponent vector.
TEST_F(TypedCalls, ActionsGiveTheKnownCurves) {
  const Case one_step = cases(kTypedSet, "exchanges")[5];
  const auto there = engine.act(kTypedSet, {one_step.private_key}, {}, {1});
  EXPECT_EQ(there.at(0).curve, one_step.public_key);
  SecretBytes inverse = one_step.private_key;
  for (uint8_t& exponent : inverse) exponent = -exponent;
  EXPECT_EQ(engine.act(kTypedSet, {inverse}, {there[0].curve}, {1}).at(0).curve, SecretBytes(64));
  EXPECT_EQ(engine.act_public_vartime(kTypedSet, {known.private_key}, {known.peer}).at(0).curve,
            known.shared);
}

TEST_F(TypedCalls, ChainsAndTheirDualsEqualParis) {
  const nlohmann::json data = read_data("chains.json");
  int walks = 0;
  for (const auto& walk : data.at("walks")) {
    if (walk.at("field") != kField) continue;
    ChainInput input{.field = kField,
                     .degree = walk.at("degree"),
                     .scalars = {scalar_of(walk)},
                     .bases = {joined(walk.at("basis"))},
                     .points = {joined(walk.at("points"))}};
    const ChainImage image = engine.chain(input).at(0);
    EXPECT_EQ(image.j_invariant, secret_from_hex(walk.at("j_invariant")));
    input.points = {image.points};
    EXPECT_EQ(engine.dual(input).at(0).points, joined(walk.at("multiples")));
    walks++;
  }
  EXPECT_EQ(walks, 2);
}

TEST_F(TypedCalls, CompressionGivesTheRecordedBytes) {
  const nlohmann::json recorded = read_data("compressed.json").at(1);
  const std::string degree = recorded.at("degree");
  const CompressedBasis compressed = engine.compress(kField, degree, {scalar_of(recorded)}).at(0);
  EXPECT_EQ(compressed.bytes, secret_from_hex(recorded.at("compressed")));
  EXPECT_EQ(engine.decompress(kField, degree, {compressed.bytes}).at(0).basis,
            secret_from_hex(recorded.at("basis")));
  // A compressed basis starts with the codomain's A.
  const auto images = engine.chain({.field = kField, .degree = degree, .scalars = {scalar_of(recorded)}});
  EXPECT_EQ(images.at(0).coefficient, SecretBytes(compressed.bytes.begin(), compressed.bytes.begin() + 110));
}

TEST_F(TypedCalls, ABadItemFailsAlone) {
  const auto shared = engine.derive(kTypedSet, {known.private_key}, {Bytes(3), known.peer, Bytes(64)});
  ASSERT_EQ(shared.size(), 3U);
  EXPECT_EQ(shared[0].status.code, Code::kWrongLength);
  EXPECT_EQ(shared[1].secret, known.shared);
  EXPECT_EQ(shared[2].status.code, Code::kBaseCurveAsPeer);
  EXPECT_TRUE(shared[0].secret.empty() && shared[2].secret.empty());
  for (const Case& bad : cases(kTypedSet, "invalid_public"))
    EXPECT_TRUE(engine.validate(kTypedSet, {bad.public_key}).at(0).blames_input()) << bad.note;
}

TEST_F(TypedCalls, ACallThatFailsAsAWholeThrows) {
  EXPECT_EQ(code_thrown_by([&] { engine.generate("sike", 1); }), Code::kUnknownSet);
  EXPECT_EQ(code_thrown_by([&] {
              engine.derive(kTypedSet, {{1}, {2}}, {{1}, {2}, {3}});
            }),
            Code::kBadRequest);
  EXPECT_EQ(
      code_thrown_by([&] { engine.generate(kTypedSet, 1, {.deadline = std::chrono::steady_clock::now()}); }),
      Code::kDeadlineExceeded);
}

// Keeps the request, and answers with no results.
struct Recorder final : Evaluator {
  void submit(Request request, Callback done) override {
    last = std::move(request);
    done({});
  }

  Request last;
};

TEST(TypedRequests, CarryTheirOptions) {
  Recorder recorder;
  const std::stop_source stop;
  const CallOptions options{std::chrono::steady_clock::now(), stop.get_token(), "alice"};
  recorder.dual({.split_prime = true}, options);
  EXPECT_TRUE(recorder.last.split_prime);
  EXPECT_EQ(recorder.last.deadline, options.deadline);
  EXPECT_EQ(recorder.last.stop, options.stop);
  EXPECT_EQ(recorder.last.client, "alice");
}

TEST(TypedRequests, BracesHoldOneEntryForEachValue) {
  using List = std::vector<SecretBytes>;
  const auto entries = [](ByteList list) { return std::move(list).release(); };
  EXPECT_EQ(entries({}), List());
  EXPECT_EQ(entries({{}}), List(1));
  EXPECT_EQ(entries({{0}}), List(1, SecretBytes(1)));
  EXPECT_EQ(entries({{7, 7}}), List(1, SecretBytes(2, 7)));
  EXPECT_EQ(entries({Bytes(2, 7), SecretBytes(2, 7)}), List(2, SecretBytes(2, 7)));
  EXPECT_EQ(entries(std::vector(3, Bytes(2, 7))), List(3, SecretBytes(2, 7)));
  EXPECT_EQ(entries(List(3)), List(3));
}

TEST(TypedRequests, ALockedKeyStaysLocked) {
  Recorder recorder;
  const SecretBytes key(74, locked_memory());
  recorder.derive(kTypedSet, {key}, {Bytes(64)});
  EXPECT_EQ(recorder.last.secrets.at(0).get_allocator(), locked_memory());
}

}  // namespace
}  // namespace warpside::testing
