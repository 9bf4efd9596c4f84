// The tuner's choice, from trials whose times the tests make up.
#include "host/devices/cuda/tuner.h"

#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "host/actions/samples.h"
#include "host/actions/sets.h"
#include "params/embedded.h"

namespace warpside {
namespace {

using Candidate = std::tuple<int, int, int>;  // registers, FP64 warps, block

Candidate candidate_of(const KernelVariant& variant) {
  return {variant.budget->registers(), variant.fp64_warps, variant.block};
}

struct Outcome {
  Candidate chosen;
  std::set<Candidate> tried;
};

// Each difference from the best candidate slows a trial down.
Outcome tune_for(const CudaKernel& kernel, const TuningLimits& limits, Candidate best,
                 double seconds = 0.01) {
  Outcome outcome;
  outcome.chosen = candidate_of(tune(kernel, limits, [&](const KernelVariant& variant) {
    const auto [registers, fp64_warps, block] = *outcome.tried.insert(candidate_of(variant)).first;
    const int differences = (registers != std::get<0>(best) ? 1 : 0) +
                            (fp64_warps != std::get<1>(best) ? 1 : 0) + (block != std::get<2>(best) ? 1 : 0);
    // A variant with more warps takes more jobs, and longer.
    const size_t jobs = variant.budget->largest_block();
    return Trial{
        jobs, std::chrono::duration<double>(seconds * (1 + differences) * static_cast<double>(jobs) / 256)};
  }));
  return outcome;
}

TEST(Tuner, FindsTheBestMultipliersBudgetAndBlock) {
  for (const Candidate& best : {Candidate{255, 0, 256},
                                {168, 0, 128},
                                {255, 2, 32},
                                {168, 3, 64},
                                {255, 1, 64},
                                {168, 1, 64},
                                {168, 2, 64}})
    EXPECT_EQ(tune_for(kCudaActions[0], {}, best).chosen, best);
  for (const CudaKernel& kernel : kCudaActions.first(3))
    EXPECT_EQ(tune_for(kernel, {}, {255, 1, 64}).chosen, Candidate(255, 1, 64));
}

TEST(Tuner, ACardWithLittleFp64NeverTriesIt) {
  const Outcome outcome = tune_for(kCudaActions[0], {.has_fast_fp64 = false}, {168, 3, 64});
  EXPECT_EQ(outcome.chosen, Candidate(168, 0, 64));
  for (const Candidate& tried : outcome.tried) EXPECT_EQ(std::get<1>(tried), 0);
}

TEST(Tuner, WhatIsGivenIsNotMeasured) {
  const Outcome given = tune_for(kCudaActions[0], {GpuMultiplier::kFp64, 168, 96, false}, {255, 0, 64});
  EXPECT_EQ(given.chosen, Candidate(168, 3, 96));
  EXPECT_TRUE(given.tried.empty());
  // The larger fields have one budget, the largest has one multiplier, and chains do not mix.
  EXPECT_EQ(tune_for(kCudaActions[3], {GpuMultiplier::kInteger, 0, 64, false}, {}).chosen,
            Candidate(255, 2, 64));
  EXPECT_EQ(tune_for(kCudaActions[2], {GpuMultiplier::kMixed, 168}, {}).chosen, Candidate(255, 1, 64));
  EXPECT_EQ(tune_for(kCudaChains[0], {GpuMultiplier::kMixed, 0, 64}, {}).chosen, Candidate(255, 0, 64));
}

TEST(Tuner, ASlowCardIsNotKeptForLong) {
  EXPECT_EQ(tune_for(kCudaActions[0], {}, {168, 3, 64}, 1).tried.size(), 1U);
}

TEST(Tuner, ASampleKeepsAShareOfARealRound) {
  const Plan& plan = *find_set(kCatalog, "ctidh-512")->plan;
  const Plan sample = sample_plan(plan, 3);
  std::vector<int> degrees;
  degrees.reserve(sample.rounds[0].size);
  for (int i = 0; i < sample.rounds[0].size; i++)
    degrees.push_back(sample.primes[sample.groups[sample.steps[i]].first].degree);
  // Groups 1, 4, 7, 10 and 13, in the order of params/plans/ctidh-512.json.
  EXPECT_EQ(degrees, (std::vector{7, 47, 241, 127, 587}));
}

}  // namespace
}  // namespace warpside
