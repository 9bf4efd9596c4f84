#include "host/chains/workload.h"

#include <algorithm>
#include <string>
#include <utility>

#include "host/chains/chain_task.h"
#include "host/chains/fields.h"
#include "host/workload/direct_run.h"

namespace warpside {
namespace {

Status check_compression(const ChainFieldData& field, const DegreeExponents& exponents) {
  if (!field.compresses)
    return {Code::kBadRequest, "compression needs a field in which p + 1 has no primes but 2 and 3"};
  const auto& [even, odd] = field.plan->sides;
  if (exponents == even.exponents || exponents == odd.exponents) return {};
  return {Code::kBadRequest, "compression needs a walk of degree " + degree_text(field, even.exponents) +
                                 " or " + degree_text(field, odd.exponents)};
}

}  // namespace

bool Chains::has_operation(Operation operation) const { return is_about_chains(operation); }

Status Chains::check(const Request& request) const {
  const ChainFieldData* field = find_field(served_, request.set);
  if (field == nullptr) return unknown_field(served_);
  if (request.operation == Operation::kDual && !field->large_primes.empty())
    return {Code::kBadRequest, "duals need a field in which p + 1 has no prime above 7"};
  DegreeExponents exponents;
  Status status = parse_degree(*field, request.degree, exponents);
  if (status.ok() && is_about_compression(request.operation)) status = check_compression(*field, exponents);
  return status.ok() ? request.check_form() : status;
}

std::unique_ptr<Task> Chains::task_for(Request request) const {
  return std::make_unique<ChainTask>(served_, std::move(request));
}

std::vector<Program> Chains::programs() const {
  std::vector<Program> programs(served_.size());
  std::ranges::transform(served_, programs.begin(), program_of<Chains>);
  return programs;
}

std::string_view Chains::field_name(const Program& program) const {
  return parameters_of<Chains>(program).name;
}

void Chains::self_test(Device& device, const Program& program, size_t jobs) const {
  const ChainFieldData& field = parameters_of<Chains>(program);
  const ChainTask task({&field, 1}, {.set = std::string(field.name),
                                     .operation = Operation::kChain,
                                     .secrets = std::vector(jobs, SecretBytes{11}),
                                     .degree = std::to_string(field.known_degree)});
  SecretBytes known;
  append_element(field, field.known_j_invariant, known);
  for (const Result& result : run_task(device, task, {})) {
    if (result.j_invariant != known) throw WrongAnswer::in_field(field.name);
  }
}

void Chains::sort_for_packs(const Parameters& /*field*/, std::vector<Job*>& jobs) {
  std::ranges::stable_sort(jobs, {}, &Job::shape);
}

std::vector<ChainJob> Chains::sample_jobs(const Parameters& sample, size_t count) {
  const auto twos = static_cast<uint16_t>(std::min(48, sample.plan->exponent_of(Torsion::kEven)));
  Job job{};
  job.shape = {.kind = ChainKind::kWalk,
               .is_fixed = true,
               .is_split = sample.large_primes.empty(),
               .points = 0,
               .exponents = {twos},
               .bits = {twos}};
  job.outcome = ChainOutcome::kWaiting;
  return std::vector(count, job);
}

}  // namespace warpside
