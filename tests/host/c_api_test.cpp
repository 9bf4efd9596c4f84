// warpside.h, against the known answers of tests/data.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <thread>

#include "tests/support/own_stack.h"
#include "tests/support/vectors.h"
#include "warpside.h"
#include "warpside/engine.h"

namespace warpside::testing {
namespace {

constexpr const char* kSetName = "ctidh-511";

warpside_list list_of(const auto& bytes, size_t count = 1) {
  return {bytes.data(), count, bytes.size() / count, nullptr};
}

// It starts with junk in it.
struct Room {
  Room(size_t count, size_t size)
      : bytes(count * size, 0xaa), statuses(count), buffer{bytes.data(), count, size} {}
  [[nodiscard]] SecretBytes at(size_t i) const {
    return {&bytes[i * buffer.size], &bytes[i * buffer.size] + buffer.size};
  }
  warpside_results as_curves() { return {statuses.data(), {}, buffer, {}, {}, &of_call}; }

  Bytes bytes;
  std::vector<warpside_status> statuses;
  warpside_buffer buffer;
  warpside_status of_call{};
};

class CApi : public ::testing::Test {
 protected:
  ~CApi() override { warpside_engine_free(engine_); }

  bool derives(warpside_engine* engine) {
    Room room(1, 64);
    return warpside_derive(engine, kSetName, list_of(known_.private_key), list_of(known_.peer), room.buffer,
                           nullptr) == WARPSIDE_OK &&
           room.at(0) == known_.shared;
  }

  static warpside_request request_for(warpside_operation operation, size_t items,
                                      const char* set = kSetName) {
    warpside_request request{};
    request.set = set;
    request.operation = operation;
    request.items = items;
    return request;
  }

  warpside_engine_options options_{nullptr, 1, false};
  warpside_engine* engine_ = warpside_engine_new(&options_, nullptr);
  Case known_ = cases(kSetName, "exchanges")[0];
};

// Most are refused at once, so that many chunks cost little.
TEST_F(CApi, EachOfManyItemsHasItsOwnResultAndCause) {
  constexpr size_t kItems = 20'000;
  Bytes peers;
  std::vector<size_t> sizes;
  const auto is_good = [](size_t i) { return i % 6400 == 63 || i == kItems - 1; };
  for (size_t i = 0; i < kItems; i++) {
    sizes.push_back(is_good(i) ? 64 : i % 7);
    peers.insert(peers.end(), known_.peer.begin(), known_.peer.begin() + static_cast<int>(sizes.back()));
  }
  Room room(kItems, 64);
  EXPECT_EQ(warpside_derive(engine_, kSetName, list_of(known_.private_key),
                            {peers.data(), kItems, 0, sizes.data()}, room.buffer, room.statuses.data()),
            WARPSIDE_WRONG_LENGTH);
  for (size_t i = 0; i < kItems; i++) {
    ASSERT_EQ(room.at(i), is_good(i) ? known_.shared : SecretBytes(64)) << i;
    ASSERT_EQ(room.statuses[i].message,
              is_good(i) ? "" : "the curve has " + std::to_string(i % 7) + " bytes, and needs 64");
  }
}

TEST_F(CApi, AHugeValueFailsAlone) {
  Bytes peers = known_.peer;
  peers.resize(64 + 100'000);
  const std::vector<size_t> sizes{64, 100'000};
  std::vector<warpside_status> statuses(2);
  warpside_validate(engine_, kSetName, {peers.data(), 2, 0, sizes.data()}, statuses.data());
  EXPECT_EQ(statuses[0].code, WARPSIDE_OK);
  EXPECT_STREQ(statuses[1].message, "a value has 100000 bytes, which is more than any that is valid");
}

TEST_F(CApi, ACallThatOutlastsItsTimeoutSaysSo) {
  warpside_request request = request_for(WARPSIDE_VALIDATE, 200'000);
  Bytes peers;
  for (size_t i = 0; i < request.items; i++)
    peers.insert(peers.end(), known_.peer.begin(), known_.peer.end());
  request.curves = list_of(peers, request.items);
  request.timeout_ms = 200;
  EXPECT_EQ(warpside_run(engine_, &request, nullptr), WARPSIDE_DEADLINE_EXCEEDED);
}

TEST_F(CApi, NoKeyIsDrawnAfterTheStreamHasFailed) {
  const auto fails_once = [](void* reads, uint8_t* bytes, size_t size) {
    return ++*static_cast<int*>(reads) != 1 && system_random({bytes, size});
  };
  int reads = 0;
  Room room(2, 74);
  warpside_private_keys_from_stream(kSetName, fails_once, &reads, room.buffer, room.statuses.data());
  EXPECT_EQ(room.statuses[1].code, WARPSIDE_RANDOM_FAILURE);
  EXPECT_EQ(reads, 1);
}

TEST_F(CApi, GeneratedKeysAreValidAndMatch) {
  Room secret(2, 74);
  Room made(2, 64);
  Room again(2, 64);
  ASSERT_EQ(warpside_generate(engine_, kSetName, secret.buffer, made.buffer, nullptr), WARPSIDE_OK);
  EXPECT_EQ(warpside_validate(engine_, kSetName, list_of(made.bytes, 2), nullptr), WARPSIDE_OK);
  EXPECT_EQ(warpside_public_keys(engine_, kSetName, list_of(secret.bytes, 2), again.buffer, nullptr),
            WARPSIDE_OK);
  EXPECT_EQ(again.bytes, made.bytes);
  EXPECT_NE(made.at(0), made.at(1));
}

TEST_F(CApi, AWrongCallNamesItsCauseInEveryStatus) {
  const auto cause = [&](warpside_engine* engine, warpside_request request, size_t count = 2,
                         size_t size = 64) {
    Room room(2, size);
    warpside_results results = room.as_curves();
    results.curves.count = count;
    const warpside_code code = warpside_run(engine, &request, &results);
    EXPECT_EQ(code, room.of_call.code);
    for (size_t i = 0; i < request.items; i++) EXPECT_STREQ(room.statuses[i].message, room.of_call.message);
    return std::string(room.of_call.message);
  };
  warpside_request request = request_for(WARPSIDE_GENERATE, 2);
  EXPECT_EQ(cause(nullptr, request), "the engine is NULL");
  EXPECT_EQ(cause(engine_, request, 1),
            "the buffer for curves has room for 1 of 64 bytes, and needs room for 2 of 64");
  EXPECT_EQ(cause(engine_, request, 2, 63),
            "the buffer for curves has room for 2 of 63 bytes, and needs room for 2 of 64");
  EXPECT_TRUE(cause(engine_, request_for(WARPSIDE_GENERATE, 0, "sike"), 0).find(" secsidh-4096") !=
              std::string::npos);
  EXPECT_EQ(cause(engine_, request_for(WARPSIDE_GENERATE, 2, nullptr)),
            "the name of the set or the field is NULL");
  request.operation = WARPSIDE_PUBLIC_KEYS;
  request.secrets = list_of(known_.private_key);
  EXPECT_EQ(cause(engine_, request), "the lists that the operation reads do not make 2 items");
  request.secrets.count = 3;
  EXPECT_TRUE(cause(engine_, request).starts_with("the call has 2 items and 3 keys"));
  request.secrets = {nullptr, 2, 74, nullptr};
  EXPECT_TRUE(cause(engine_, request).ends_with("are at NULL"));
  EXPECT_EQ(warpside_run(engine_, nullptr, nullptr), WARPSIDE_BAD_REQUEST);

  warpside_status status;
  options_.threads = -1;
  EXPECT_EQ(warpside_engine_new(&options_, &status), nullptr);
  EXPECT_EQ(status.code, WARPSIDE_BAD_REQUEST);
  EXPECT_STREQ(status.message, "the number of threads must be from 0 to 4096");
}

TEST_F(CApi, EndingACallEarlyKeepsWhatIsDone) {
  constexpr size_t kItems = 100'000;
  Bytes peers(kItems * 64, 0xff);  // The first chunk is refused at once.
  for (size_t i = 64; i < kItems; i++) std::ranges::copy(known_.peer, &peers[64 * i]);
  warpside_request request = request_for(WARPSIDE_DERIVE, kItems);
  request.secrets = list_of(known_.private_key);
  request.curves = list_of(peers, kItems);
  Room room(kItems, 64);
  const warpside_results results = room.as_curves();
  warpside_call* call = warpside_start(engine_, &request, &results);
  for (size_t done = 0; done == 0;) ASSERT_FALSE(warpside_wait(call, 1, &done));
  EXPECT_EQ(warpside_end(call), WARPSIDE_NON_CANONICAL_CURVE);
  EXPECT_EQ(room.of_call.code, WARPSIDE_CANCELLED);
  EXPECT_EQ(room.statuses.back().code, WARPSIDE_CANCELLED);
  EXPECT_EQ(room.at(kItems - 1), SecretBytes(64));

  request.timeout_ms = 1;
  warpside_run(engine_, &request, &results);
  EXPECT_EQ(room.of_call.code, WARPSIDE_DEADLINE_EXCEEDED);
  EXPECT_TRUE(derives(engine_));
}

// Together they have more in flight than the engine's queue holds.
TEST_F(CApi, CallsWaitForRoomInAFullQueue) {
  constexpr size_t kItems = 256;
  const Bytes peers(kItems * 64, 0xff);
  warpside_request request = request_for(WARPSIDE_VALIDATE, kItems);
  request.curves = list_of(peers, kItems);
  std::vector<warpside_status> of_calls(300);
  std::vector<warpside_call*> calls;
  const warpside_request slow = request_for(WARPSIDE_GENERATE, 8, "ctidh-2048");
  warpside_call* const first = warpside_start(engine_, &slow, nullptr);
  for (warpside_status& of_call : of_calls) {
    const warpside_results results{nullptr, {}, {}, {}, {}, &of_call};
    calls.push_back(warpside_start(engine_, &request, &results));
  }
  warpside_end(first);
  for (warpside_call* call : calls) {
    while (!warpside_wait(call, 1000, nullptr)) {
    }
    EXPECT_EQ(warpside_end(call), WARPSIDE_NON_CANONICAL_CURVE);
  }
  for (const warpside_status& of_call : of_calls) EXPECT_EQ(of_call.code, WARPSIDE_OK) << of_call.message;
}

TEST_F(CApi, ThreadsShareAnEngine) {
  std::vector<std::jthread> threads(8);
  for (auto& thread : threads) thread = std::jthread([this] { EXPECT_TRUE(derives(engine_)); });
}

TEST_F(CApi, ASmallStackIsEnough) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "sanitizers need more stack";
#endif
  const auto body = [&] {
    warpside_engine* own = warpside_engine_new(nullptr, nullptr);
    EXPECT_TRUE(derives(own));
    Room room(1, 256);
    const warpside_request request = request_for(WARPSIDE_GENERATE, 1, "ctidh-2048");
    const warpside_results results = room.as_curves();
    EXPECT_EQ(warpside_run(own, &request, &results), WARPSIDE_OK);
    Room plain(1, 256);
    EXPECT_EQ(
        warpside_convert("ctidh-2048", WARPSIDE_CURVE_TO_INTEGER, list_of(room.bytes), plain.buffer, nullptr),
        WARPSIDE_OK);
    warpside_engine_free(own);
  };
  std::vector<uint8_t> stack(1 << 20);
  run_on_stack(stack, body);
  const auto deepest = std::ranges::find_if(stack, [](uint8_t byte) { return byte != 0; });
  EXPECT_LT(stack.end() - deepest, 64 << 10);
}

TEST_F(CApi, AForkedChildIsToldToMakeItsOwnEngine) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer's own locks may be held across the fork";
#endif
  auto of_cpp = std::make_unique<Engine>(EngineOptions{.threads = 1, .defer_gpus = true});
  const warpside_request request = request_for(WARPSIDE_GENERATE, 10'000);
  warpside_call* call = warpside_start(engine_, &request, nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    warpside_status status;
    bool is_right = warpside_wait(call, UINT32_MAX, nullptr) && warpside_end(call) == WARPSIDE_UNAVAILABLE;
    warpside_validate(engine_, kSetName, list_of(known_.peer), &status);
    is_right = is_right && std::string(status.message).ends_with("make a new one in the child");
    is_right =
        is_right && of_cpp->run({.set = kSetName, .curves = {known_.peer}}).status.code == Code::kUnavailable;
    warpside_engine_free(engine_);
    of_cpp.reset();
    _exit(is_right && derives(warpside_engine_new(&options_, nullptr)) ? 0 : 1);
  }
  EXPECT_EQ(warpside_end(call), WARPSIDE_CANCELLED);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

// A walk and its dual multiply by the degree, which kills a point whose order divides it.
TEST_F(CApi, AChainAndItsDualKillTheirOwnTorsion) {
  const warpside_field& field = *warpside_find_field("p434");
  const Bytes scalar{7};
  warpside_request request = request_for(WARPSIDE_CHAIN, 1, "p434");
  request.degree = field.even_degree;
  request.secrets = list_of(scalar);
  request.points = {field.even_basis, 1, field.element_bytes, nullptr};
  Room image(1, field.element_bytes);
  warpside_results results{image.statuses.data(), {}, {}, {}, {image.bytes.data(), 1, 5}, nullptr};
  EXPECT_EQ(warpside_run(engine_, &request, &results), WARPSIDE_BAD_REQUEST);
  results.points = image.buffer;
  ASSERT_EQ(warpside_run(engine_, &request, &results), WARPSIDE_OK);
  const SecretBytes identity(field.element_bytes, 0xff);
  EXPECT_NE(image.at(0), identity);

  Room back(1, field.element_bytes);
  request.operation = WARPSIDE_DUAL;
  request.points = list_of(image.bytes);
  results.points = back.buffer;
  ASSERT_EQ(warpside_run(engine_, &request, &results), WARPSIDE_OK);
  EXPECT_EQ(back.at(0), identity);
}

TEST_F(CApi, ASetTellsItsPrimesAndBounds) {
  const warpside_set& set = *warpside_find_set("ctidh-512");
  EXPECT_EQ(std::tuple(set.prime_count, set.primes[0], set.primes[73]), std::tuple(74U, 3U, 587U));
  // As in highctidh, and the ends of CSIDH-512's prime.
  EXPECT_EQ(std::tuple(set.group_count, set.group_sizes[0], set.group_bounds[0]), std::tuple(14U, 2U, 10U));
  EXPECT_EQ(std::tuple(set.p[0], set.p[63]), std::tuple(0x7b, 0x65));
  EXPECT_EQ(warpside_find_set("sike"), nullptr);
  EXPECT_EQ(warpside_set_at(list_sets().size()), nullptr);
}

}  // namespace
}  // namespace warpside::testing
