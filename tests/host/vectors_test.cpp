// The known answers, through the engine, on every back end.
#include "tests/support/vectors.h"

#include <future>
#include <optional>

#include "tests/support/backends.h"

namespace warpside::testing {
namespace {

Code expected_refusal(const std::string& note) {
  const auto says = [&](const char* word) { return note.find(word) != std::string::npos; };
  if (says("byte short") || says("byte long")) return Code::kWrongLength;
  if (says("surface")) return Code::kCurveOnSurface;
  if (says("singular")) return Code::kSingularCurve;
  if (says(" p") || says("all bits")) return Code::kNonCanonicalCurve;
  return Code::kOrdinaryCurve;
}

template <class T>
struct VectorsTest : BackendTest<T> {
  // Calls that are made together share a batch.
  Engine& engine() {
    EngineOptions options = this->options();
    options.max_delay = std::chrono::milliseconds(T::kRunsWholeWarps ? 200 : 0);
    return engine_ ? *engine_ : engine_.emplace(options);
  }

  std::vector<Result> run(const Request& request) {
    Response response = engine().run(request);
    EXPECT_TRUE(response.status.ok()) << response.status.message;
    return response.results;
  }

  void check_exchanges(const std::string& set, std::vector<Case> exchanges) {
    for (size_t i = 0; T::kNeedsFullPacks && exchanges.size() < 8; i++) exchanges.push_back(exchanges[i]);
    Request request = derive_request(set, exchanges);
    std::promise<Response> derived;
    engine().submit(request, [&](Response response) { derived.set_value(std::move(response)); });
    const auto public_keys =
        run({.set = set, .operation = Operation::kPublicKey, .secrets = request.secrets});
    const auto shared = derived.get_future().get().results;
    for (size_t i = 0; i < exchanges.size(); i++) {
      const bool is_zero = exchanges[i].private_key == SecretBytes(exchanges[i].private_key.size());
      EXPECT_EQ(shared.at(i).status.code, is_zero ? Code::kZeroPrivateKey : Code::kOk) << exchanges[i].note;
      EXPECT_EQ(shared.at(i).curve, is_zero ? SecretBytes() : exchanges[i].shared) << exchanges[i].note;
      EXPECT_EQ(public_keys.at(i).curve, exchanges[i].public_key) << exchanges[i].note;
    }
  }

  void check_public_keys(const std::string& set) {
    Request request{.set = set, .operation = Operation::kValidate};
    const auto valid = cases(set, "valid_public");
    const auto invalid = cases(set, "invalid_public");
    for (const auto& list : {invalid, valid}) {
      for (const Case& entry : list) request.curves.push_back(as_public(entry.public_key));
    }
    const auto verdicts = run(request);
    for (size_t i = 0; i < valid.size(); i++)
      EXPECT_TRUE(verdicts.at(invalid.size() + i).status.ok()) << valid[i].note;

    request.operation = Operation::kDerive;
    request.secrets = {cases(set, "exchanges")[0].private_key};
    request.curves.resize(invalid.size());
    const auto secrets = run(request);
    for (size_t i = 0; i < invalid.size(); i++) {
      const Code code = verdicts.at(i).status.code;
      // The bytes of a valid key in reverse may or may not be below p.
      if (invalid[i].note != "a valid key, big-endian" || code != Code::kNonCanonicalCurve) {
        EXPECT_EQ(code, expected_refusal(invalid[i].note)) << invalid[i].note;
      }
      EXPECT_EQ(secrets.at(i).status.code, code) << invalid[i].note;
      EXPECT_TRUE(secrets.at(i).curve.empty());
    }
  }

  void check_private_keys(const std::string& set) {
    for (const Case& entry : cases(set, "invalid_private")) {
      const Result result =
          run({.set = set, .operation = Operation::kPublicKey, .secrets = {entry.private_key}}).at(0);
      const bool is_length = entry.note.starts_with("one byte");
      EXPECT_EQ(result.status.code, is_length ? Code::kWrongLength : Code::kOutsideKeySpace) << entry.note;
      EXPECT_TRUE(result.curve.empty());
    }
  }

  void check_set(const std::string& set) {
    check_exchanges(set, cases(set, "exchanges"));
    if (!cases(set, "valid_public").empty()) check_public_keys(set);
    check_private_keys(set);
  }

 private:
  std::optional<Engine> engine_;
};
TYPED_TEST_SUITE(VectorsTest, Backends, BackendNames);

TYPED_TEST(VectorsTest, Csidh512) { this->check_set("csidh-512"); }
TYPED_TEST(VectorsTest, Ctidh511) { this->check_set("ctidh-511"); }
TYPED_TEST(VectorsTest, Ctidh512) { this->check_set("ctidh-512"); }
TYPED_TEST(VectorsTest, Simba512) { this->check_set("simba-512"); }
TYPED_TEST(VectorsTest, Simba512Positive) { this->check_set("simba-512-positive"); }
TYPED_TEST(VectorsTest, Simba512DummyFree) { this->check_set("simba-512-dummy-free"); }

// "Long" tests take minutes on a simulated GPU.
TYPED_TEST(VectorsTest, LongCsidh1024) { this->check_set("csidh-1024"); }
TYPED_TEST(VectorsTest, LongCtidh1024) { this->check_set("ctidh-1024"); }
TYPED_TEST(VectorsTest, LongCtidh2048) { this->check_set("ctidh-2048"); }
TYPED_TEST(VectorsTest, LongSecsidh2048) { this->check_set("secsidh-2048"); }
TYPED_TEST(VectorsTest, LongSecsidh4096) { this->check_set("secsidh-4096"); }
TYPED_TEST(VectorsTest, LongDerandomized) { this->check_set("derandomized-2048"); }
TYPED_TEST(VectorsTest, LongDerandomizedDummyFree) { this->check_set("derandomized-2048-dummy-free"); }

TYPED_TEST(VectorsTest, LongCircl) {
  const auto all = circl_cases();
  if (all.empty()) GTEST_SKIP() << "WARPSIDE_CIRCL_VECTORS does not name CIRCL's test vectors";
  const Request request = derive_request("csidh-512", all);
  const auto shared = this->run(request);
  const auto public_keys =
      this->run({.set = request.set, .operation = Operation::kPublicKey, .secrets = request.secrets});
  for (size_t i = 0; i < all.size(); i++) {
    const std::string& status = all[i].note;
    SCOPED_TRACE("case " + std::to_string(i) + ", " + status);
    EXPECT_EQ(public_keys.at(i).curve == all[i].public_key, status != "invalid_public_key1");
    if (status == "invalid_public_key1") continue;  // These cases say nothing about the second party.
    EXPECT_EQ(shared.at(i).status.blames_input(), status == "invalid_public_key2");
    EXPECT_EQ(shared.at(i).curve == all[i].shared, status == "valid");
  }
}

}  // namespace
}  // namespace warpside::testing
