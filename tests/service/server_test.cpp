// The server through a real connection on loopback.
#include "service/server.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <latch>

#include "service/address.h"
#include "service/client.h"
#include "service/wire.h"
#include "tests/support/vectors.h"

namespace warpside::testing {
namespace {

using namespace std::chrono_literals;

const std::string kSet = "ctidh-511";

ServerOptions on_free_ports(EngineOptions engine = {}) {
  engine.sets = {kSet};
  return {{"127.0.0.1:0"}, "", std::move(engine)};
}

std::future<Response> submit(Evaluator& evaluator, Request request) {
  auto promise = std::make_shared<std::promise<Response>>();
  evaluator.submit(std::move(request),
                   [promise](Response response) { promise->set_value(std::move(response)); });
  return promise->get_future();
}

Request validation(size_t count) { return {.set = kSet, .curves = std::vector(count, Bytes(64))}; }

TEST(ServerTest, EveryMethodGivesTheKnownAnswers) {
  const Server server(on_free_ports());
  Client client(server.address());
  EXPECT_EQ(client.sets().size(), 1U);
  EXPECT_EQ(client.run({.set = "csidh-512"}).status.code, Code::kUnknownSet);
  const Case known = cases(kSet, "exchanges")[0];
  const auto curve_of = [&](Request request) {
    request.set = kSet;
    return client.run(request).results.at(0).curve;
  };
  const std::vector<SecretBytes> key{known.private_key};
  EXPECT_EQ(curve_of({.set = "", .operation = Operation::kPublicKey, .secrets = key}), known.public_key);
  EXPECT_EQ(curve_of({.set = "", .operation = Operation::kDerive, .secrets = key, .curves = {known.peer}}),
            known.shared);
  EXPECT_EQ(
      curve_of(
          {.set = "", .operation = Operation::kActPublicVartime, .secrets = key, .curves = {known.peer}}),
      known.shared);
  const Case one_step = cases(kSet, "exchanges")[5];
  EXPECT_EQ(
      curve_of({.set = "", .operation = Operation::kAct, .secrets = {one_step.private_key}, .bounds = {1}}),
      one_step.public_key);
  const Result pair = client.run({.set = kSet, .operation = Operation::kGenerate, .count = 1}).results.at(0);
  EXPECT_EQ(pair.curve.size(), 64U);
  EXPECT_EQ(curve_of({.set = "", .operation = Operation::kPublicKey, .secrets = {pair.private_key}}),
            pair.curve);
}

TEST(ServerTest, StatusesCrossTheWire) {
  const Server server(on_free_ports());
  Client client(server.address());
  Request request = validation(1);
  for (const Case& entry : cases(kSet, "invalid_public"))
    request.curves.push_back(as_public(entry.public_key));
  const Response remote = client.run(request);
  const Response local = Engine().run(request);
  ASSERT_EQ(remote.results.size(), request.curves.size());
  for (size_t i = 0; i < remote.results.size(); i++) {
    EXPECT_EQ(remote.results[i].status.code, local.results[i].status.code);
    EXPECT_EQ(remote.results[i].status.message, local.results[i].status.message);
  }
  EXPECT_EQ(client.run({.set = "sike"}).status.code, Code::kUnknownSet);
  EXPECT_EQ(client.run({.set = kSet, .curves = {Bytes(10 << 20)}}).status.code, Code::kTooLarge);
}

TEST(ServerTest, TheLargestCallFitsAMessage) {
  const SetInfo set = list_sets().back();
  const Server server({{"127.0.0.1:0"}, "", {.threads = 1, .sets = {set.name}}});
  const Response response =
      Client(server.address())
          .run({.set = set.name,
                .operation = Operation::kDerive,
                .secrets = std::vector(kMaxItemsPerCall, SecretBytes(set.private_key_bytes, 99)),
                .curves = std::vector(kMaxItemsPerCall, Bytes(set.public_key_bytes))});
  ASSERT_EQ(response.results.size(), kMaxItemsPerCall) << response.status.message;
  EXPECT_EQ(response.results.back().status.code, Code::kOutsideKeySpace);
}

TEST(ServerTest, CallsShareABatch) {
  std::atomic<size_t> batches = 0;
  const Server server(on_free_ports({.backend = Backend::kPortable,
                                     .threads = 1,
                                     .max_batch = 8,
                                     .max_delay = 1h,
                                     .on_batch = [&](const BatchReport& /*batch*/) { batches++; }}));
  Client client(server.address());
  std::vector<std::future<Response>> responses(8);
  for (auto& response : responses) response = submit(client, validation(1));
  for (auto& response : responses) EXPECT_TRUE(response.get().results.at(0).status.ok());
  EXPECT_EQ(batches, 1U);
}

// No batch ever fills or falls due, so admitted calls wait until they are withdrawn.
TEST(ServerTest, AFullQueueRefusesUntilCallsAreWithdrawn) {
  std::atomic<size_t> batches = 0;
  const Server server(on_free_ports({.backend = Backend::kPortable,
                                     .max_delay = 1h,
                                     .max_queue = 5,
                                     .on_batch = [&](const BatchReport& /*batch*/) { batches++; }}));
  Client client(server.address());
  const auto outcome_of_brief_call = [&] {
    Request request = validation(3);
    request.deadline = std::chrono::steady_clock::now() + 200ms;
    return client.run(request).status.code;
  };

  // Of two that cannot both fit, whichever comes second is refused.
  std::stop_source stop;
  Request request = validation(3);
  request.stop = stop.get_token();
  std::array responses{submit(client, request), submit(client, request)};
  size_t refused = 0;
  while (responses[refused].wait_for(1ms) != std::future_status::ready) refused ^= 1;
  EXPECT_EQ(responses[refused].get().status.code, Code::kQueueFull);
  stop.request_stop();
  EXPECT_EQ(responses[refused ^ 1].get().status.code, Code::kCancelled);

  // First the cancelled call's room comes back, and then the expired one's.
  for (int i = 0; i < 2; i++) {
    Code code = Code::kQueueFull;
    while (code == Code::kQueueFull) code = outcome_of_brief_call();
    EXPECT_EQ(code, Code::kDeadlineExceeded);
  }
  EXPECT_EQ(batches, 0U);
}

TEST(ServerTest, StoppingFinishesAcceptedCalls) {
  std::latch running(1);
  std::once_flag once;
  auto server = std::make_unique<Server>(
      on_free_ports({.threads = 1, .max_batch = 8, .on_batch = [&](const BatchReport& /*batch*/) {
                       std::call_once(once, [&] { running.count_down(); });
                     }}));
  Client client(server->address());
  auto response = submit(client, validation(64));
  running.wait();
  server.reset();
  EXPECT_EQ(response.get().results.size(), 64U);
  EXPECT_EQ(client.run(validation(1)).status.code, Code::kUnavailable);
}

TEST(ServerTest, APortIsNeverShared) {
  const Server server({{"127.0.0.1:0"}, "127.0.0.1:0", {.sets = {kSet}}});
  EXPECT_THROW(Server({{server.address()}, "", {.sets = {kSet}}}), std::runtime_error);
  EXPECT_THROW(Server({{"127.0.0.1:0"}, server.metrics_address(), {.sets = {kSet}}}), std::runtime_error);
}

TEST(AddressTest, OnlyLoopbackAndSocketsAreLocal) {
  EXPECT_EQ(Address::parse("localhost:80").text(), "127.0.0.1:80");
  EXPECT_EQ(Address::parse("unix:///run/a b").text(), "unix:/run/a b");
  for (const char* text : {"127.8.9.1:0", "[::1]:65535", "unix:socket"}) {
    EXPECT_EQ(Address::parse(text).text(), text);
    EXPECT_TRUE(Address::parse(text).is_local());
  }
  for (const char* text :
       {"0.0.0.0:1", "[::]:1", "128.0.0.1:1", "127.0.0.1.example:1", "localhost.example:1"})
    EXPECT_FALSE(Address::parse(text).is_local()) << text;
  for (const char* text :
       {"", "50051", ":50051", "localhost:1:2", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1",
        "127.0.0.1:1,0.0.0.0:2", "unix:", "unix:a?b", "[nonsense]:1"}) {
    EXPECT_THROW(Address::parse(text), std::runtime_error) << text;
  }
}

TEST(WireTest, MessagesAreWipedOnceRead) {
  v1::DeriveSharedSecretsRequest request;
  request.add_private_keys(std::string(40, 'k'));
  EXPECT_EQ(wire::take_request(Operation::kDerive, request).secrets,
            std::vector<SecretBytes>(1, SecretBytes(40, 'k')));
  EXPECT_EQ(request.private_keys(0), std::string(40, '\0'));

  v1::GenerateKeyPairsResponse response;
  response.add_results()->set_private_key(std::string(40, 'k'));
  EXPECT_FALSE(wire::take_response(response).results.at(0).status.ok()) << "a missing status is no success";
  EXPECT_EQ(response.results(0).private_key(), std::string(40, '\0'));
}

}  // namespace
}  // namespace warpside::testing
