#include "host/actions/action_task.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <string>
#include <utility>

#include "host/actions/curves.h"
#include "host/actions/public_vectors.h"
#include "host/actions/sampling.h"
#include "host/actions/sets.h"
#include "host/actions/shake.h"

namespace warpside {
namespace {

static_assert(std::endian::native == std::endian::little, "curves are copied to and from words as they are");

bool is_raw_action(Operation operation) {
  return operation == Operation::kAct || operation == Operation::kActPublicVartime;
}

const Plan& plan_for(const SetData& set, const Request& request, size_t lanes) {
  if (request.operation == Operation::kActPublicVartime)
    return plan_for_public_vectors(*set.field->plan, request, lanes);
  return request.operation == Operation::kAct ? *set.field->plan : *set.plan;
}

bool only_validates(Operation operation) {
  return operation == Operation::kValidate || operation == Operation::kTwist;
}

Status draw_seed(const RandomSource& random, Seed& seed) {
  if (random({reinterpret_cast<uint8_t*>(seed.data()), sizeof seed})) return {};
  return {Code::kRandomFailure, "the random source failed"};
}

// Why a job that is no longer running failed, if it did.
Status status_of(const ActionJob& job) {
  switch (job.stage) {
    case Stage::kDone:
      return {};
    case Stage::kSingular:
      return {Code::kSingularCurve, "the curve is singular: A is 2 or -2"};
    case Stage::kOrdinary:
      return {Code::kOrdinaryCurve, "the curve is ordinary, not supersingular"};
    case Stage::kOnSurface:
      return {
          Code::kCurveOnSurface,
          "the curve is on the surface: it is supersingular, but A^2 - 4 is a square, so no key gives it"};
    default:
      return {Code::kOutOfRounds, "the job ran out of rounds, which points to a fault of the machine"};
  }
}

double cost_of_step(const FieldData& field) {
  constexpr double kProductsPerStepAndBit = 3.7;
  const double size = kWidths[field.plan->width] / 512.0;
  return kProductsPerStepAndBit * (field.bits - field.plan->twos) * size * size;
}

}  // namespace

// No step fails more often than one of degree l = the smallest prime. A debt of m survives n tries
// only if some n - m + 1 of them all fail, which has probability at most C(n, m - 1) / l^(n - m + 1).
int round_cap(const Plan& plan, const Bounds& bounds) {
  if (plan.is_derandomized()) return 1;
  const int largest = std::max<int>(1, std::ranges::max(bounds));
  const int passes = (largest + kMaxBound - 1) / kMaxBound;
  const int m = std::min(largest, kMaxBound);
  const double l = plan.primes[0].degree;
  const double allowed = std::ldexp(1.0, -128) / plan.group_count / passes;
  int n = m;
  for (double chance = m / l; chance >= allowed; n++) chance *= (n + 1) / (l * (n - m + 2));
  // In a tiny field, points are measurably far from uniform, and a step may fail nearly twice as often.
  return plan.round_count - 1 + (plan.modulus.bits < 32 ? 2 * n : n);
}

ActionTask::ActionTask(const Catalog& catalog, Request request, size_t lanes)
    : Task(std::move(request)),
      catalog_(catalog),
      set_(find_set(catalog, request_.set)),
      plan_(&plan_for(*set_, request_, lanes)),
      bounds_(bounds_of(*plan_)),
      cost_of_step_(cost_of_step(*set_->field)) {
  if (request_.operation == Operation::kAct) {
    for (size_t i = 0; i < bounds_.size(); i++) bounds_[i] = request_.bounds[i % request_.bounds.size()];
  }
  if (request_.operation == Operation::kActPublicVartime) std::ranges::fill(bounds_, kMaxExponent);
  round_cap_ = round_cap(*plan_, bounds_);
  const bool validates = !request_.curves.empty() && !shares_curve() && !validates_in_first_round();
  cost_of_item_ = cost_of(std::max(average_steps(), validates ? 0.0 : 1.0), validates);
}

// Validation is a routine of its own, since it is far shorter than an action.
Kind ActionTask::kind() const {
  return {set_->name, program_of<Actions>(*plan_), only_validates(request_.operation) ? 1 : 0};
}

std::unique_ptr<Task> ActionTask::preceding_task() const {
  if (!shares_curve()) return nullptr;
  return std::make_unique<ActionTask>(
      catalog_, Request{.set = request_.set, .operation = Operation::kValidate, .curves = request_.curves});
}

std::unique_ptr<StartedJobs> ActionTask::start_items(size_t first, std::span<Result> results,
                                                     const RandomSource& random) const {
  return std::make_unique<JobsOfTask<ActionTask>>(*this, first, results, random);
}

bool ActionTask::validates_in_first_round() const {
  return !only_validates(request_.operation) && plan_->validates_in_first_round();
}

double ActionTask::average_steps() const {
  if (only_validates(request_.operation)) return 0;
  if (request_.operation != Operation::kActPublicVartime)
    return std::accumulate(bounds_.begin(), bounds_.end(), 0);
  double steps = 0;
  for (size_t item = 0; item < request_.secrets.size(); item++) {
    const VectorBytes vector = vector_of(item);
    if (vector.has_length(plan_->prime_count)) steps += vector.steps_for(0, plan_->prime_count);
  }
  return steps / static_cast<double>(std::max<size_t>(1, request_.secrets.size()));
}

// The scheduler learns a device's speed from how this falls. A job that fails its first test has used a round
// without the isogenies, and then a validation, so it gets credit for those.
double ActionTask::cost_left(const ActionJob& job) const {
  const double steps = job.total_debt + job.later_debt;
  if (!validates_in_first_round() || job.stage == Stage::kActing || job.stage == Stage::kDone)
    return cost_of(steps, job.stage == Stage::kValidating);
  const double used =
      cost_of(std::min<double>(steps, plan_->rounds[0].size) / 2, job.stage != Stage::kValidating);
  return std::max(0.0, cost_of(steps, false) - used);
}

// A derandomized job keeps the seed zero. Only its validation reads that, which proves its verdict
// from any points.
Status ActionTask::seed_job(const RandomSource& random, ActionJob& job) const {
  if (!plan_->is_derandomized()) return draw_seed(random, job.seed);
  job.seed = {};
  return {};
}

Status ActionTask::load(size_t item, const RandomSource& random, ActionJob& job, Result& result) const {
  Status status = load_secret(item, random, job, result);
  if (status.ok() && verdict_) status = *verdict_;
  if (status.ok()) status = load_curve(item, job);
  if (status.ok()) status = seed_job(random, job);
  if (!status.ok()) return status;
  if (!only_validates(request_.operation)) set_debts(item, job);
  job.search_rounds_left = plan_->search.max_rounds;
  const Stage once_valid = plan_->is_derandomized() ? Stage::kSearching : Stage::kActing;
  const bool is_valid = request_.curves.empty() || verdict_;
  job.stage = is_valid || validates_in_first_round() ? once_valid : Stage::kValidating;
  job.first_test = !is_valid && validates_in_first_round() ? FirstTest::kPending : FirstTest::kNotNeeded;
  return {};
}

Status ActionTask::load_secret(size_t item, const RandomSource& random, ActionJob& job,
                               Result& result) const {
  if (only_validates(request_.operation)) return {};
  if (is_raw_action(request_.operation))
    return decode_vector(*plan_, bounds_, vector_of(item), 0, job.exponents);
  if (request_.operation == Operation::kGenerate) {
    // The job's own seed is drawn afresh afterwards, so its timing owes nothing to the key's.
    if (Status status = draw_seed(random, job.seed); !status.ok()) return status;
    sample_exponents(*plan_, job.seed, job.exponents);
    result.private_key = encode_exponents(*plan_, set_->format, job.exponents);
    return {};
  }
  const SecretBytes& secret = request_.secrets[item % request_.secrets.size()];
  Status status = decode_private_key(*set_, secret, job.exponents);
  if (status.ok() && request_.operation == Operation::kDerive && is_all_zero(secret))
    return {Code::kZeroPrivateKey,
            "the private key is all zeros, so the secret would be the peer's public key"};
  return status;
}

VectorBytes ActionTask::vector_of(size_t item) const {
  return {request_.secrets[item % request_.secrets.size()], request_.wide_exponents};
}

// For the job's pass. Only a public vector has a say in them.
void ActionTask::set_debts(size_t item, ActionJob& job) const {
  const bool is_public = request_.operation == Operation::kActPublicVartime;
  const VectorBytes vector = is_public ? vector_of(item) : VectorBytes{};
  const uint32_t before = job.pass * kMaxBound;
  job.total_debt = 0;
  job.later_debt = 0;
  for (int g = 0; g < plan_->group_count; g++) {
    const uint32_t steps =
        is_public ? vector.steps_for(plan_->groups[g].first, plan_->groups[g].size) : bounds_[g];
    const uint32_t rest = steps - std::min(steps, before);
    job.debt[g] = std::min<uint32_t>(rest, kMaxBound);
    job.total_debt += job.debt[g];
    job.later_debt += rest - job.debt[g];
  }
  job.action_rounds_left = round_cap_;
}

// The job goes on from its curve, and with its stream of randomness.
void ActionTask::start_next_pass(size_t item, ActionJob& job) const {
  decode_vector(*plan_, bounds_, vector_of(item), ++job.pass, job.exponents);
  set_debts(item, job);
  job.stage = Stage::kActing;
}

Status ActionTask::load_curve(size_t item, ActionJob& job) const {
  const FieldData& field = *set_->field;
  std::copy(field.encoded_one.begin(), field.encoded_one.end(), job.c.begin());
  job.validation_rounds_left = plan_->validation.max_rounds;
  if (request_.curves.empty()) return {};

  const Bytes& curve = request_.curves[item % request_.curves.size()];
  if (Status status = check_encoding(field, curve); !status.ok()) return status;
  if (request_.operation == Operation::kDerive && is_all_zero(curve)) {
    return {Code::kBaseCurveAsPeer, "the peer's key is the base curve A = 0, so the secret would be public"};
  }
  std::memcpy(job.a.data(), curve.data(), curve.size());
  change_format(field, set_->curve_format, CurveFormat::kMontgomery,
                {reinterpret_cast<uint8_t*>(job.a.data()), curve.size()});
  return {};
}

void ActionTask::finish(const ActionJob& job, Result& result) const {
  if (Status status = status_of(job); !status.ok()) {
    result = {status};
  } else if (request_.operation != Operation::kValidate) {
    result.curve.resize(set_->field->bytes());
    std::memcpy(result.curve.data(), job.a.data(), result.curve.size());
    change_format(*set_->field, CurveFormat::kMontgomery, set_->curve_format, result.curve);
    if (request_.operation == Operation::kTwist) twist(*set_->field, result.curve);
    if (request_.shake256 && !shake256_in_place(result.curve))
      result = {{Code::kDeviceFailure, "SHAKE256 failed"}};
  }
}

}  // namespace warpside
