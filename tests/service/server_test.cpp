// The server through a real connection on loopback.
#include "service/server.h"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <future>
#include <latch>

#include "service/address.h"
#include "service/client.h"
#include "tests/support/vectors.h"

namespace warpside::testing {
namespace {

using namespace std::chrono_literals;

const std::string kSet = "ctidh-511";

ServerOptions on_free_ports(EngineOptions engine = {}) {
  engine.sets = {kSet};
  return {{"127.0.0.1:0"}, "", std::move(engine)};
}

Request validation(size_t count) { return {.set = kSet, .curves = std::vector(count, Bytes(64))}; }

TEST(ServerTest, EveryMethodGivesTheKnownAnswers) {
  const Server server(on_free_ports());
  Client client(server.address());
  EXPECT_EQ(client.sets().size(), 1U);
  EXPECT_THROW(client.generate("csidh-512", 1), CallError);
  const Case known = cases(kSet, "exchanges")[0];
  EXPECT_EQ(client.public_keys(kSet, {known.private_key}).at(0).public_key, as_public(known.public_key));
  EXPECT_TRUE(client.validate(kSet, {known.peer}).at(0).ok());
  EXPECT_EQ(client.derive(kSet, {known.private_key}, {known.peer}).at(0).secret, known.shared);
  EXPECT_EQ(client.derive_shake256(kSet, {known.private_key}, {known.peer}).at(0).secret,
            Engine().derive_shake256(kSet, {known.private_key}, {known.peer}).at(0).secret);
  EXPECT_EQ(client.act_public_vartime(kSet, {known.private_key}, {known.peer}).at(0).curve, known.shared);
  const Case one_step = cases(kSet, "exchanges")[5];
  EXPECT_EQ(client.act(kSet, {one_step.private_key}, {}, {1}).at(0).curve, one_step.public_key);
  const KeyPair pair = client.generate(kSet, 1).at(0);
  EXPECT_EQ(pair.public_key.size(), 64U);
  EXPECT_EQ(client.public_keys(kSet, {pair.private_key}).at(0).public_key, pair.public_key);
}

// The typed calls' own test holds an engine's chains against known answers.
TEST(ServerTest, ChainsEqualThoseOfAnEngine) {
  const Server server({{"127.0.0.1:0"}, "", {.sets = {"p434"}}});
  Client client(server.address());
  const FieldInfo field = client.fields().at(0);
  const auto results_of = [&](Evaluator& evaluator) {
    ChainInput input{
        .field = field.name, .degree = field.even_degree, .scalars = {{42}}, .points = {field.odd_basis}};
    const ChainImage image = evaluator.chain(input).at(0);
    input.points = {image.points};
    const SecretBytes compressed = evaluator.compress(field.name, field.even_degree, {{42}}).at(0).bytes;
    return std::vector{
        image.coefficient, image.j_invariant,
        image.points,      evaluator.dual(input).at(0).points,
        compressed,        evaluator.decompress(field.name, field.even_degree, {compressed}).at(0).basis};
  };
  Engine engine;
  const std::vector<SecretBytes> remote = results_of(client);
  EXPECT_EQ(remote, results_of(engine));
  for (const SecretBytes& value : remote) EXPECT_FALSE(value.empty());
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
  for (auto& response : responses) response = client.run_async(validation(1));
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
  std::array responses{client.run_async(request), client.run_async(request)};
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
  auto response = client.run_async(validation(64));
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

}  // namespace
}  // namespace warpside::testing
