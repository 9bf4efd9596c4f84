// The plans that are made at run time against those that the build's own code made, and a loaded set's
// self-test.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "host/actions/plans.h"
#include "host/actions/sets.h"
#include "host/actions/workload.h"
#include "host/devices/cpu/backend.h"
#include "host/devices/cpu/cpu_device.h"
#include "params/embedded.h"
#include "tests/toy.h"

namespace warpside::testing {
namespace {

using nlohmann::json;

json read_json(const std::filesystem::path& path) { return json::parse(std::ifstream(path)); }

// All but the indices of its field and width.
json facts_of(const Plan& plan) {
  json facts{
      {"modulus", {plan.modulus.bits, plan.modulus.words, plan.modulus.encoded_one}},
      {"counts", {plan.twos, plan.prime_count, plan.group_count, plan.round_count, plan.variant}},
      {"validation", {plan.validation.first_prime, plan.validation.log2_order, plan.validation.max_rounds}},
      {"search", {plan.search.screened, plan.search.end, plan.search.max_rounds}},
      {"steps", plan.steps},
      {"depths", plan.depths}};
  for (const Prime& l : plan.primes)
    facts["primes"].push_back({l.degree, l.log2_degree, l.chain, l.chain_length});
  for (const Group& group : plan.groups) facts["groups"].push_back({group.first, group.size, group.bound});
  for (const Round& round : plan.rounds) facts["rounds"].push_back({round.first, round.size, round.width});
  return facts;
}

void check_catalog(const Catalog& catalog, const std::filesystem::path& folder) {
  for (const SetData& set : catalog.sets) {
    const std::string file = std::string(set.name) + ".json";
    json text = read_json(folder / "sets" / file);
    text["plan"] = read_json(folder / "plans" / file);
    const SetDescription description = parse_set_file(text.dump(), set.name, catalog.fields);
    const Plan raw = plan_of_field(description, 0);
    EXPECT_EQ(json::diff(facts_of(*set.field->plan), facts_of(raw)), json::array()) << set.name;
    EXPECT_EQ(json::diff(facts_of(*set.plan), facts_of(plan_of_set(description, raw))), json::array())
        << set.name;
    EXPECT_NEAR(description.log2_keys, set.log2_keys, 1e-9);
    EXPECT_EQ(raw.width, set.plan->width);
  }
}

TEST(LoadedSets, GetThePlansThatTheBuildGivesThem) {
  const std::filesystem::path source = WARPSIDE_SOURCE;
  check_catalog(kCatalog, source / "params");
  check_catalog(toy::kCatalog, source / "tests/params");
}

TEST(LoadedSets, EveryWidthHasRoomForAsManyPrimesAsFit) {
  for (const int width : kWidths) {
    Integer product = 4;
    int count = 0;
    for (uint32_t n = 3; product.bits() < width; n += 2) {
      uint32_t divisor = 3;
      while (n % divisor != 0) divisor += 2;
      if (divisor < n) continue;
      product = product * n;
      count++;
    }
    EXPECT_LE(count, most_primes(width)) << width;
  }
}

// Changes one bit of the first job that ends.
struct Corrupting : Device {
  explicit Corrupting(Device& inner) : inner(inner) {}

  size_t advance(const Program& program, JobList jobs) override {
    const size_t packs = inner.advance(program, jobs);
    for (ActionJob* job : jobs_of<Actions>(jobs)) {
      if (!is_running(*job) && !std::exchange(has_struck, true)) job->a[0] ^= 1;
    }
    return packs;
  }

  Device& inner;
  bool has_struck = false;
};

TEST(LoadedSets, TheSelfTestOfTheirFieldNoticesAWrongBit) {
  const SetInfo set = load_set_file(WARPSIDE_SOURCE "/tests/data/own-set.json");
  const Program program = program_of<Actions>(*find_set(all_sets(), set.name)->plan);
  CpuDevice device(cpu_backend(Backend::kAuto).kernels);
  Actions().self_test(device, program, 3);
  Corrupting faulty(device);
  EXPECT_THROW(Actions().self_test(faulty, program, 3), WrongAnswer);
}

}  // namespace
}  // namespace warpside::testing
