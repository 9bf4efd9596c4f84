// When an engine looks for GPUs, and what it does without them. A CPU thread plays the GPU.
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <stdexcept>

#include "host/devices/find_devices.h"
#include "warpside/engine.h"

namespace warpside {
namespace {

const Request kOneKey{.set = "ctidh-511", .operation = Operation::kGenerate, .count = 1};

struct Broken : Device {
  size_t advance(const Program& /*program*/, JobList /*jobs*/) override {
    throw std::runtime_error("on fire");
  }
};

std::vector<DeviceGroup> one_gpu(const EngineOptions& /*options*/) {
  std::vector<DeviceGroup> groups =
      find_devices({.backend = Backend::kPortable, .threads = 1, .max_batch = 50'000});
  groups[0].name = "gpu0";
  return groups;
}

// It claims to be so fast that it gets every job.
std::vector<DeviceGroup> broken_gpu(const EngineOptions& options) {
  std::vector<DeviceGroup> groups = one_gpu(options);
  groups[0].devices[0] = std::make_unique<Broken>();
  groups[0].profile.seconds_per_cost = 1e-12;
  return groups;
}

std::vector<DeviceGroup> no_gpu(const EngineOptions& /*options*/) {
  throw std::runtime_error("the driver is too old");
}

struct FindingCards : ::testing::Test {
  EngineOptions options{.threads = 1,
                        .on_warning = [this](std::string_view text) { warnings.emplace_back(text); }};
  std::vector<std::string> warnings;
};

TEST_F(FindingCards, TheReasonForNoneIsGiven) {
  EXPECT_TRUE(Engine(options, no_gpu).run(kOneKey).results.at(0).status.ok());
  EXPECT_EQ(warnings, std::vector<std::string>{"computing without a GPU: the driver is too old"});
}

TEST_F(FindingCards, SoIsTheFailureOfOne) {
  EXPECT_TRUE(Engine(options, broken_gpu).run(kOneKey).results.at(0).status.ok());
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(warnings[0].ends_with("others take its jobs: on fire")) << warnings[0];
}

TEST_F(FindingCards, ARequiredOneMustExistAndWork) {
  options.require_gpu = options.defer_gpus = true;
  EXPECT_THROW(Engine(options, no_gpu), std::runtime_error);
  EXPECT_TRUE(Engine(options, one_gpu).run(kOneKey).status.ok());

  Engine engine(options, broken_gpu);
  for (int call = 0; call < 2; call++)
    EXPECT_EQ(engine.run(kOneKey).status.message, "every GPU has failed: on fire");
  for (const DeviceState& device : engine.devices()) EXPECT_EQ(device.working, 0U) << device.name;

  options.self_test = true;
  options.sets = {"ctidh-511"};
  EXPECT_THROW(Engine(options, broken_gpu), std::runtime_error);
  options.backend = Backend::kPortable;
  EXPECT_THROW(Engine(options, one_gpu), std::runtime_error);
}

TEST_F(FindingCards, DeferredOnesAreLookedForOnlyOnceThereIsMuchToDo) {
  options.defer_gpus = true;
  std::atomic<int> searches = 0;
  std::promise<void> gpu_has_worked;
  std::once_flag once;
  options.on_batch = [&](const BatchReport& batch) {
    if (batch.backend == "the GPU's") std::call_once(once, [&] { gpu_has_worked.set_value(); });
  };
  Engine engine(options, [&](const EngineOptions& given) {
    searches++;
    std::vector<DeviceGroup> groups = one_gpu(given);
    groups[0].backend = "the GPU's";
    groups[0].profile.largest_batch = 1;
    return groups;
  });
  const EngineInfo& before = engine.info();
  EXPECT_TRUE(engine.run(kOneKey).status.ok());
  EXPECT_EQ(searches, 0);

  Request many = kOneKey;
  many.count = kMaxItemsPerCall;
  for (int call = 0; call < 2; call++) engine.submit(many, [](const Response& /*response*/) {});
  gpu_has_worked.get_future().wait();
  EXPECT_EQ(searches, 1);
  EXPECT_EQ(engine.devices().back().name, "gpu0");
  EXPECT_EQ(engine.info().batch_items, before.batch_items + 1);
}

}  // namespace
}  // namespace warpside
