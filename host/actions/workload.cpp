#include "host/actions/workload.h"

#include <algorithm>
#include <string>
#include <utility>

#include "host/actions/action_task.h"
#include "host/actions/samples.h"
#include "host/actions/sets.h"
#include "host/workload/direct_run.h"
#include "warpside/engine_options.h"

namespace warpside {
namespace {

// A sample round keeps groups with about this many bits of primes, which makes a few thousand products.
constexpr int kSampleBits = 170;

template <class To>
To bytes_of(std::span<const uint32_t> words) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
  return To(bytes, bytes + words.size_bytes());
}

}  // namespace

Catalog Actions::served() const { return only_ ? *only_ : all_sets(); }

bool Actions::has_operation(Operation operation) const { return !is_about_chains(operation); }

Status Actions::check(const Request& request) const {
  const SetData* set = find_set(served(), request.set);
  if (set == nullptr) return unknown_set(served());
  if (!request.held_key.empty()) return {Code::kBadRequest, "only a server holds keys"};
  const auto primes = static_cast<size_t>(set->plan->prime_count);
  if (request.bounds.size() > 1 && request.bounds.size() != primes) {
    return {Code::kBadRequest, "there are " + std::to_string(request.bounds.size()) +
                                   " bounds: give one, or one for each of the " + std::to_string(primes) +
                                   " primes"};
  }
  return request.check_form();
}

std::unique_ptr<Task> Actions::task_for(Request request) const {
  return std::make_unique<ActionTask>(served(), std::move(request), lanes_);
}

const SetData* Actions::set_in(int field) const {
  const std::span<const SetData> sets = served().sets;
  const auto set = std::ranges::find(sets, field, [](const SetData& one) { return one.plan->field; });
  return set == sets.end() ? nullptr : &*set;
}

std::vector<Program> Actions::programs() const {
  std::vector<Program> programs;
  for (const FieldData& field : served().fields) {
    if (const SetData* set = set_in(field.plan->field)) programs.push_back(program_of<Actions>(*set->plan));
  }
  return programs;
}

std::string_view Actions::field_name(const Program& program) const {
  return served().fields[program.field].name;
}

// Each job validates a curve and acts on it. Where the image is known, one more job must find a curve
// ordinary. Elsewhere, the image of A = 0 must pass validation, and the opposite vector must lead back. An
// action may validate in its first round, so the valid curves also go through validation alone.
void Actions::self_test(Device& device, const Program& program, size_t jobs) const {
  // The known curves are in the kernels' format.
  SetData set = *set_in(program.field);
  set.curve_format = CurveFormat::kMontgomery;
  const FieldData& field = *set.field;
  const std::string name(set.name);
  const auto run = [&](Request request) {
    auto results =
        run_task(device, ActionTask({served().fields, {&set, 1}}, std::move(request)), system_random);
    for (const Result& result : results) {
      if (result.status.code == Code::kRandomFailure) throw std::runtime_error(result.status.message);
    }
    return results;
  };
  const auto act = [&](int sign, std::vector<Bytes> curves) {
    SecretBytes vector(field.plan->prime_count);
    vector.front() = static_cast<uint8_t>(sign);
    vector.back() = static_cast<uint8_t>(-sign);
    return run({.set = name,
                .operation = Operation::kActPublicVartime,
                .secrets = {vector},
                .curves = std::move(curves)});
  };
  const auto require_valid = [&](std::vector<Bytes> curves) {
    for (const Result& result :
         run({.set = name, .operation = Operation::kValidate, .curves = std::move(curves)})) {
      if (!result.status.ok()) throw WrongAnswer::in_field(field.name);
    }
  };
  const auto require_images = [&](std::span<const Result> results, const SecretBytes& image) {
    if (std::ranges::any_of(results, [&](const Result& result) { return result.curve != image; }))
      throw WrongAnswer::in_field(field.name);
  };

  if (field.known_curve.empty()) {
    std::vector<Bytes> images;
    for (const Result& result : act(1, std::vector(jobs, Bytes(field.bytes()))))
      images.emplace_back(result.curve.begin(), result.curve.end());
    require_valid(images);
    return require_images(act(-1, images), SecretBytes(field.bytes()));
  }
  std::vector curves(jobs, bytes_of<Bytes>(field.known_curve));
  curves.push_back(bytes_of<Bytes>(field.encoded_one));  // A = 1
  const std::vector<Result> results = act(1, curves);
  require_images(std::span(results).first(jobs), bytes_of<SecretBytes>(field.known_image));
  if (results.back().status.code != Code::kOrdinaryCurve) throw WrongAnswer::in_field(field.name);
  curves.pop_back();
  require_valid(curves);
}

void Actions::sort_for_packs(const Plan& plan, std::vector<Job*>& jobs) {
  using Keyed = std::pair<uint64_t, Job*>;
  std::vector<Keyed> keyed;
  keyed.reserve(jobs.size());
  for (Job* job : jobs) keyed.emplace_back(regrouping_key(plan, *job), job);
  std::ranges::stable_sort(keyed, {}, &Keyed::first);
  std::ranges::transform(keyed, jobs.begin(), &Keyed::second);
}

// One tuning serves a whole width. A field's own plan has every prime, and a loaded set may be a toy, so for
// those the first set of that width stands in.
Plan Actions::sample(const Plan& plan) const {
  const std::span<const SetData> sets = served().sets;
  auto set = std::ranges::find(sets, &plan, &SetData::plan);
  if (set == sets.end() || set->is_loaded)
    set = std::ranges::find(sets, plan.width, [](const SetData& one) { return one.plan->width; });
  const Plan& typical = set != sets.end() ? *set->plan : plan;
  return sample_plan(typical, std::max(1, (typical.modulus.bits - typical.twos + 2) / kSampleBits));
}

std::vector<ActionJob> Actions::sample_jobs(const Plan& sample, size_t count) {
  std::vector<Job> jobs(count);
  for (size_t i = 0; i < count; i++) {
    Job& job = jobs[i];
    job.c[0] = 1;
    job.seed[0] = i;
    // A job that had paid its debts would go on to an inversion.
    std::fill_n(job.debt.begin(), sample.group_count, 2);
    job.total_debt = 2 * sample.group_count;
    job.action_rounds_left = 1;
    job.stage = Stage::kActing;
  }
  return jobs;
}

}  // namespace warpside
