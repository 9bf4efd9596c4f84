// The library as its users see it.
#include "warpside/engine.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cfenv>
#include <thread>

#include "host/actions/action_task.h"
#include "host/actions/sets.h"
#include "host/chains/fields.h"
#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/cpu_device.h"
#include "host/workload/direct_run.h"
#include "params/chain_fields.h"
#include "params/embedded.h"
#include "tests/support/direct.h"
#include "tests/support/vectors.h"
#include "warpside/convert.h"
#include "warpside/operations.h"

namespace warpside::testing {
namespace {

const std::string kSet = "ctidh-511";

class EngineTest : public ::testing::Test {
 protected:
  static std::vector<Code> codes(const Response& response) {
    std::vector<Code> found;
    found.reserve(response.results.size());
    for (const Result& result : response.results) found.push_back(result.status.code);
    return found;
  }

  // The fifth has the all-zero key, which derives nothing.
  const std::vector<Case> exchanges_ = [] {
    std::vector<Case> all = cases(kSet, "exchanges");
    all[4] = all[5];
    return all;
  }();
  const Case& first_ = exchanges_[0];
  const Bytes ordinary_ = as_public(cases(kSet, "invalid_public")[5].public_key);
  Engine engine_;
};

TEST_F(EngineTest, ABadItemFailsAlone) {
  Request request = derive_request(kSet, exchanges_);
  request.secrets[1].pop_back();
  request.secrets[2][0] = 100;
  request.curves[3] = ordinary_;
  request.curves[4] = Bytes(64, 0);
  request.curves[5] = Bytes(64, 255);
  request.curves[6] = {};
  const Response response = engine_.run(request);
  EXPECT_EQ(codes(response),
            (std::vector{Code::kOk, Code::kWrongLength, Code::kOutsideKeySpace, Code::kOrdinaryCurve,
                         Code::kBaseCurveAsPeer, Code::kNonCanonicalCurve, Code::kWrongLength, Code::kOk}));
  for (size_t i = 0; i < 8; i++)
    EXPECT_EQ(response.results.at(i).curve, i % 7 == 0 ? exchanges_[i].shared : SecretBytes{});
}

TEST_F(EngineTest, AMalformedCallIsRefusedWhole) {
  const auto refusal = [&](const Request& request) { return engine_.run(request).status.code; };
  const std::vector<SecretBytes> two(2);
  EXPECT_EQ(refusal({.set = "", .operation = Operation::kGenerate}), Code::kUnknownSet);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kGenerate, .count = SIZE_MAX}), Code::kTooLarge);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kValidate, .curves = std::vector<Bytes>(16385)}),
            Code::kTooLarge);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kValidate, .curves = std::vector<Bytes>(16384)}),
            Code::kOk);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kValidate, .curves = {Bytes(8192)}}),
            Code::kTooLarge);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kValidate, .curves = {Bytes(8192), {}}}),
            Code::kOk);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kDerive, .secrets = two, .curves = {{}, {}, {}}}),
            Code::kBadRequest);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kDerive, .secrets = {first_.private_key}}),
            Code::kBadRequest);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kDerive, .curves = {first_.peer}}),
            Code::kBadRequest);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kPublicKey, .secrets = two, .curves = {{}}}),
            Code::kBadRequest);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kAct, .secrets = two}), Code::kBadRequest);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kAct, .secrets = two, .bounds = {32768}}),
            Code::kBadRequest);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kAct, .secrets = two, .bounds = {1, 2}}),
            Code::kBadRequest);
  EXPECT_EQ(refusal({.set = kSet, .operation = Operation::kActPublicVartime, .secrets = two, .bounds = {1}}),
            Code::kBadRequest);
}

TEST_F(EngineTest, OneKeyServesManyPeers) {
  // Each case's public key, under the key of one step, is what its own key makes of that one's.
  Request request{.set = kSet, .operation = Operation::kDerive, .secrets = {exchanges_[5].private_key}};
  for (const Case& entry : exchanges_) request.curves.push_back(as_public(entry.public_key));
  Request other_side = derive_request(kSet, exchanges_);
  other_side.curves = {as_public(exchanges_[5].public_key)};
  const Response ours = engine_.run(request);
  const Response theirs = engine_.run(other_side);
  EXPECT_EQ(codes(ours), std::vector(8, Code::kOk));
  for (size_t i = 0; i < 8; i++) EXPECT_EQ(ours.results.at(i).curve, theirs.results.at(i).curve);
}

TEST_F(EngineTest, TheAllZeroKeyActsButDerivesNothing) {
  Request request{
      .set = kSet, .operation = Operation::kDerive, .secrets = {SecretBytes(74)}, .curves = {first_.peer}};
  const Result refused = engine_.run(request).results.at(0);
  EXPECT_EQ(refused.status.code, Code::kZeroPrivateKey);
  EXPECT_TRUE(refused.status.blames_input() && refused.curve.empty());
  request.operation = Operation::kActPublicVartime;
  EXPECT_EQ(as_public(engine_.run(request).results.at(0).curve), first_.peer);
}

TEST_F(EngineTest, ACallWithNoMemoryForItsJobsFailsAlone) {
  std::array<std::byte, 128> room{};
  std::pmr::monotonic_buffer_resource only_for_the_key(room.data(), room.size(),
                                                       std::pmr::null_memory_resource());
  Request request = derive_request(kSet, {first_});
  request.secrets[0] = SecretBytes(first_.private_key, WipingAllocator<uint8_t>(&only_for_the_key));
  Engine engine({.threads = 1});
  EXPECT_EQ(engine.run(std::move(request)).status.code, Code::kOverloaded);
  EXPECT_EQ(engine.run(derive_request(kSet, {first_})).results.at(0).curve, first_.shared);
}

TEST_F(EngineTest, OnePeerServesManyKeys) {
  const std::vector<Case> same_peer(exchanges_.begin() + 4, exchanges_.end());
  Request request = derive_request(kSet, same_peer);
  request.curves.resize(1);
  const Response response = engine_.run(request);
  for (size_t i = 0; i < same_peer.size(); i++) EXPECT_EQ(response.results.at(i).curve, same_peer[i].shared);

  for (const auto& [peer, code] : {std::pair{ordinary_, Code::kOrdinaryCurve},
                                   {Bytes(64), Code::kBaseCurveAsPeer},
                                   {Bytes(3), Code::kWrongLength}}) {
    request.curves = {peer};
    EXPECT_EQ(codes(engine_.run(request)), std::vector(same_peer.size(), code));
  }
}

TEST_F(EngineTest, ASharedPeerIsValidatedOnce) {
  // Under a bound of zero, validation and the last inversion are all the work there is.
  Request request{.set = kSet,
                  .operation = Operation::kAct,
                  .secrets = std::vector(64, SecretBytes(74)),
                  .curves = {first_.peer},
                  .bounds = {0}};
  const double shared = count_operations(request, {.backend = Backend::kPortable}).multiplications;
  request.curves.resize(64, first_.peer);
  EXPECT_GT(count_operations(request, {.backend = Backend::kPortable}).multiplications, 12 * shared);
}

TEST_F(EngineTest, ARefusedPeerIsCreditedWithItsShareOfTheWork) {
  Request request = derive_request(kSet, {first_});
  const auto products = [&] {
    const OperationCounts counts = count_operations(request, {.backend = Backend::kPortable});
    return counts.multiplications + counts.squarings;
  };
  const double of_valid = products();
  request.curves = {ordinary_};
  const ActionTask task(kCatalog, request);
  ActionJob job{};
  Result result;
  ASSERT_TRUE(start_job(task, 0, seeded_random(1), job, result));
  const double whole = task.cost_left(job);
  CpuDevice device(kPortableBackend.kernels);
  tally = {};
  run_to_end<Actions>(device, task.plan(), {&job, 1});
  ASSERT_EQ(job.stage, Stage::kOrdinary);
  const double credited = (1 - task.cost_left(job) / whole) * of_valid;
  const auto used = static_cast<double>(tally.multiplications() + tally.squares);
  EXPECT_TRUE(credited > used / 2 && credited < 2 * used) << credited << " for " << used;
}

TEST_F(EngineTest, RawActionsEqualKeyExchanges) {
  const Case exchange = cases("csidh-512", "exchanges")[0];
  const SecretBytes vector = private_key_to_exponents("csidh-512", exchange.private_key).bytes;
  SecretBytes too_long = vector;
  too_long[9] = 6;
  for (Request request : {Request{.set = "csidh-512", .operation = Operation::kAct, .bounds = {5}},
                          Request{.set = "csidh-512", .operation = Operation::kActPublicVartime}}) {
    request.secrets = {vector, too_long, SecretBytes(73)};
    const Response from_base = engine_.run(request);
    const Code beyond_five = request.bounds.empty() ? Code::kOk : Code::kOutsideKeySpace;
    EXPECT_EQ(codes(from_base), (std::vector{Code::kOk, beyond_five, Code::kWrongLength}));
    EXPECT_EQ(from_base.results.at(0).curve, exchange.public_key);

    request.secrets = {vector};
    request.curves = {exchange.peer, Bytes(64), ordinary_};
    const Response response = engine_.run(request);
    EXPECT_EQ(response.results.at(0).curve, exchange.shared);
    EXPECT_EQ(response.results.at(1).curve, exchange.public_key);
    EXPECT_EQ(response.results.at(2).status.code, Code::kOrdinaryCurve);
  }
  EXPECT_EQ(codes(engine_.run(
                {.set = "csidh-512", .operation = Operation::kAct, .secrets = {vector}, .bounds = {4}})),
            std::vector{Code::kOutsideKeySpace});
}

TEST_F(EngineTest, AFailedRandomSourceGivesNoKey) {
  // Key generation draws twice: for the key, and for the action.
  for (const int failing : {0, 1}) {
    std::atomic<int> draws = 0;
    Engine engine({.threads = 1, .random = [&](std::span<uint8_t> bytes) {
                     return draws++ != failing && system_random(bytes);
                   }});
    const Response response = engine.run({.set = kSet, .operation = Operation::kGenerate, .count = 2});
    EXPECT_EQ(codes(response), (std::vector{Code::kRandomFailure, Code::kOk}));
    EXPECT_TRUE(response.results.at(0).private_key.empty() && response.results.at(0).curve.empty());
  }
}

TEST_F(EngineTest, TheCallersRoundingModeDoesNotMatter) {
  if (const std::string reason = why_unavailable(Backend::kAvx2); !reason.empty()) GTEST_SKIP() << reason;
  ASSERT_EQ(std::fesetround(FE_UPWARD), 0);
  const Response response = Engine({.backend = Backend::kAvx2}).run(derive_request(kSet, exchanges_));
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(response.results.at(0).curve, first_.shared);
}

TEST_F(EngineTest, JobsPassBetweenTheWideKernelsAndThoseForOne) {
  if (const std::string reason = why_unavailable(Backend::kAvx2); !reason.empty()) GTEST_SKIP() << reason;
  // Four fill a pack, and regrouping keeps changing which is left over.
  const std::vector<Case> five(exchanges_.begin(), exchanges_.begin() + 5);
  const Response response = Engine({.backend = Backend::kAvx2, .threads = 1}).run(derive_request(kSet, five));
  for (size_t i = 0; i < five.size(); i++) EXPECT_EQ(response.results.at(i).curve, five[i].shared);
}

TEST_F(EngineTest, EveryCallIsAnsweredOnceAmidCancellationsAndShutdown) {
  constexpr int kThreads = 4;
  constexpr int kCalls = 150;
  std::atomic<int> answers = 0;
  const auto check = [&](const Response& response) {
    answers++;
    if (response.status.ok()) {
      EXPECT_EQ(codes(response), (std::vector{Code::kOk, Code::kOrdinaryCurve}));
    }
  };
  {
    Engine engine({.threads = 3, .max_batch = 7, .max_queue = 100});
    std::vector<std::jthread> callers(kThreads);
    for (auto& caller : callers) {
      caller = std::jthread([&] {
        for (int i = 0; i < kCalls; i++) {
          std::stop_source stop;
          const Request request{.set = kSet, .curves = {first_.peer, ordinary_}, .stop = stop.get_token()};
          if (i % 25 == 0) {
            check(engine.run(request));
          } else {
            engine.submit(request, check);
          }
          if (i % 3 == 0) stop.request_stop();
        }
      });
    }
  }
  EXPECT_EQ(answers, kThreads * kCalls);
}

TEST(SelfTest, CatchesADeviceThatIsWrongInOneJob) {
  struct Faulty : Device {
    size_t advance(const Program& program, JobList jobs) override {
      const size_t packs = sound.advance(program, jobs);
      if (program.workload == Chains::kName) {
        jobs_of<Chains>(jobs).back()->j_invariant[1][3] ^= 1;
      } else {
        for (ActionJob* job : jobs_of<Actions>(jobs)) fault(*job);
      }
      return packs;
    }
    CpuDevice sound{cpu_backend(Backend::kAuto).kernels};
    std::function<void(ActionJob&)> fault = [](ActionJob& /*job*/) {};
  } device;
  const Actions actions(Catalog{kCatalog.fields, {find_set(kCatalog, kSet), 1}});
  const Chains chains(kChainFields);
  actions.self_test(device, actions.programs().at(0), 3);

  chains.self_test(device.sound, chains.programs().at(0), 3);
  EXPECT_THROW(chains.self_test(device, chains.programs().at(0), 3), WrongAnswer);

  int finished = 0;
  device.fault = [&](ActionJob& job) { job.a[7] ^= job.stage == Stage::kDone && ++finished == 2 ? 1 : 0; };
  EXPECT_THROW(actions.self_test(device, actions.programs().at(0), 3), WrongAnswer);
  device.fault = [](ActionJob& job) { job.stage = job.stage == Stage::kOrdinary ? Stage::kDone : job.stage; };
  EXPECT_THROW(actions.self_test(device, actions.programs().at(0), 3), WrongAnswer);
  // Only validation alone is wrong.
  device.fault = [](ActionJob& job) {
    job.stage = job.validation_rounds_left == 0 ? Stage::kOrdinary : job.stage;
  };
  EXPECT_THROW(actions.self_test(device, actions.programs().at(0), 3), WrongAnswer);
}

TEST(HeavyChains, TakeAWorkerOnePackAtATimeAndInTurnWithOtherClients) {
  if (find_field(kChainFields, "p257") == nullptr) GTEST_SKIP() << "this build leaves p257 out";
  std::vector<size_t> batches;
  const size_t lanes = cpu_backend(Backend::kAuto).kernels.of<Chains>()[0].lanes;
  {
    Engine engine(
        {.threads = 1, .on_batch = [&](const BatchReport& report) { batches.push_back(report.items); }});
    const auto walks = [&](const char* client, size_t count, const char* degree) {
      return engine.run_async({.set = "p257",
                               .operation = Operation::kChain,
                               .secrets = std::vector(count, SecretBytes{5}),
                               .client = client,
                               .degree = degree});
    };
    auto many = walks("first", 3 * lanes, "3726787");
    auto one = walks("second", 1, "6548911");
    EXPECT_TRUE(one.get().results.at(0).status.ok());
    EXPECT_TRUE(many.get().results.back().status.ok());
  }
  ASSERT_EQ(batches.size(), 4U);
  EXPECT_EQ(batches.back(), lanes) << "the second client waited for all of the first one's packs";
  std::ranges::sort(batches);
  EXPECT_EQ(batches, (std::vector<size_t>{1, lanes, lanes, lanes}));
}

TEST(EngineOptionsTest, NonsenseIsRefused) {
  EXPECT_THROW(Engine({.threads = -1}), std::runtime_error);
  EXPECT_THROW(Engine({.sets = {"sike"}}), std::runtime_error);
  EXPECT_THROW(Engine({.gpu_block = 48}), std::runtime_error);
  EXPECT_THROW(Engine({.max_delay = std::chrono::microseconds::max()}), std::runtime_error);
}

}  // namespace
}  // namespace warpside::testing
