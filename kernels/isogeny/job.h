// The state of one validation or action between rounds. It has the same layout on every back end.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/attributes.h"
#include "params/plan.h"

namespace warpside {

// Zero is a finished job, so a wiped ActionJob can fill an empty lane.
enum class Stage : uint8_t {
  kDone = 0,
  kSingular,
  kOrdinary,
  kOnSurface,
  kOutOfRounds,
  kActing,
  kSearching,  // for points of full order
  kValidating,
};

// The test of its curve that a job takes in its first round, in place of kValidating. See validation.h.
enum class FirstTest : uint8_t {
  kNotNeeded = 0,  // or passed
  kPending,
  kFailed,
};

// An exponent is stored as its absolute value, with this bit set if it is negative.
inline constexpr int kSignBit = 7;

struct alignas(16) ActionJob {
  // Secret. The curve's coefficient is a / c. In a new job, and in a done one, c is the field's
  // encoded one, so that `a` is the curve's encoding.
  std::array<uint32_t, kMaxWords> a;
  std::array<uint32_t, kMaxWords> c;
  std::array<uint32_t, 8> seed;
  std::array<uint8_t, kMaxPrimes> exponents;  // still to be applied

  // Public.
  std::array<uint8_t, kMaxPrimes> debt;  // steps still owed to each group, dummies included
  uint16_t total_debt;
  uint32_t random_blocks;  // drawn from the seed so far
  uint16_t validation_rounds_left;
  uint16_t search_rounds_left;
  uint16_t action_rounds_left;
  // The candidates in hand for a point of the curve and one of the twist. The search screens the
  // first (0), confirms it (1), screens the second (2) and confirms it (3).
  uint16_t candidate;
  uint16_t twist_candidate;
  uint8_t search_phase;
  uint8_t round;  // the next one of the plan
  Stage stage;
  FirstTest first_test;
  uint32_t slot;  // 1 + its place in the memory of a device that keeps it, or else 0

  // For the host alone. It applies exponents beyond kMaxBound in several passes, and starts the job again for
  // each.
  uint32_t later_debt;  // of the passes after this one
  uint16_t pass;
};

// What the host needs to know of a running job.
struct JobSummary {
  uint16_t total_debt;
  uint8_t search_phase;
  uint8_t round;
  Stage stage;
};

constexpr JobSummary summary_of(const ActionJob& job) {
  return {job.total_debt, job.search_phase, job.round, job.stage};
}

constexpr void apply_summary(ActionJob& job, const JobSummary& summary) {
  job.total_debt = summary.total_debt;
  job.search_phase = summary.search_phase;
  job.round = summary.round;
  job.stage = summary.stage;
}

// Whether the job has work to do before the first round of its action.
constexpr bool is_preparing(const ActionJob& job) {
  return job.stage == Stage::kSearching || job.stage == Stage::kValidating;
}

constexpr bool is_running(const ActionJob& job) { return job.stage == Stage::kActing || is_preparing(job); }

inline constexpr int kPhases = 3 + kMaxRounds;

// What a running job does next: validate, confirm a candidate, screen one, or a round of the plan.
constexpr int phase_of(const ActionJob& job) {
  if (job.stage == Stage::kValidating) return 0;
  return job.stage == Stage::kSearching ? 2 - job.search_phase % 2 : 3 + job.round;
}

// Sorting running jobs by this key orders them by phase, and then brings together those that need the
// same steps. It reads public fields alone.
WARPSIDE_INLINE uint64_t regrouping_key(const Plan& plan, const ActionJob& job) {
  constexpr int kDebtBits = 56;
  const Round& round = plan.rounds[job.round];
  const int steps = is_preparing(job) ? 0 : round.size;
  uint64_t key = phase_of(job);
  for (int i = 0; i < kDebtBits; i++) {
    key = 2 * key + (i < steps && job.debt[plan.steps[round.first + i]] != 0 ? 0 : 1);
  }
  return key;
}

}  // namespace warpside
