#include "host/chains/chain_task.h"

#include <algorithm>
#include <string>

#include "host/chains/fields.h"
#include "kernels/chain/large_isogeny.h"

namespace warpside {
namespace {

ChainKind kind_of(Operation operation) {
  switch (operation) {
    case Operation::kChain:
      return ChainKind::kWalk;
    case Operation::kDual:
      return ChainKind::kDual;
    case Operation::kCompress:
      return ChainKind::kCompress;
    default:
      return ChainKind::kDecompress;
  }
}

// Empty if there is none.
template <class Entry>
std::span<const uint8_t> entry_of(const std::vector<Entry>& list, size_t item) {
  return list.empty() ? std::span<const uint8_t>() : list[item % list.size()];
}

Status status_of(const ChainJob& job) {
  const bool is_corrupt = job.shape.kind == ChainKind::kDecompress;
  const auto fault = [&](Code code, const std::string& message) {
    return is_corrupt ? Status{Code::kCorruptBasis, "the compressed basis is corrupt: " + message}
                      : Status{code, message};
  };
  switch (job.outcome) {
    case ChainOutcome::kDone:
      return {};
    case ChainOutcome::kSingular:
      return fault(Code::kSingularCurve, "the curve is singular");
    case ChainOutcome::kWrongOrder:
      return fault(Code::kWrongOrder, "a point of the basis has the wrong order");
    case ChainOutcome::kDependent:
      return fault(Code::kDependentBasis, "the points of the basis are dependent");
    case ChainOutcome::kNoModel:
      return fault(Code::kWrongOrder, "no Montgomery model of the curve has Q's point of order 2 at (0, 0)");
    default:
      return {Code::kOutOfRounds, "the job found no basis of its codomain"};
  }
}

}  // namespace

ChainTask::ChainTask(std::span<const ChainFieldData> served, Request request)
    : Task(std::move(request)), field_(find_field(served, request_.set)) {
  shape_.kind = kind_of(request_.operation);
  parse_degree(*field_, request_.degree, shape_.exponents);
  Integer degree = 1;
  for (int k = 0; k < kChainPrimes; k++) {
    const Integer power = Integer::power(chain_prime(k), shape_.exponents[k]);
    prime_powers_[k] = power.as<Number>();
    shape_.bits[k] = (power - 1).bits();
    degree = degree * power;
  }
  for (int k = kChainPrimes; k < field_->prime_count(); k++) {
    if (shape_.exponents[k] == 0) continue;
    degree = degree * field_->prime(k);
    shape_.scratch =
        std::max(shape_.scratch, large_step_scratch(field_->plan->large_steps[k - kChainPrimes].shape));
  }
  degree_ = degree.as<Number>();
  degree_bits_ = (degree - 1).bits();
  for (const SidePlan& side : field_->plan->sides) {
    if (shape_.exponents == side.exponents) fixed_basis_ = encode_basis(*field_, side.basis);
  }
  if (is_about_compression(request_.operation)) format_.emplace(*field_, shape_.compressed_torsion());

  // Multiplications for each bit of the degree, and for the inversions.
  const double size = field_->bits / 512.0;
  cost_ = ((shape_.kind == ChainKind::kWalk ? 160 : 250) * degree_bits_ + 4 * field_->bits +
           products_for_large_primes()) *
          size * size;
}

// What a field with large primes adds to the cost of an item, on average.
double ChainTask::products_for_large_primes() const {
  if (field_->large_primes.empty()) return 0;
  constexpr double kLadderStep = 36;
  const auto mean = [](const auto& list, auto of) {
    double sum = 0;
    for (const auto& entry : list) sum += static_cast<double>(of(entry));
    return list.empty() ? 0 : sum / static_cast<double>(list.size());
  };
  const double points = mean(request_.points, [&](const SecretBytes& bytes) {
    return std::min<size_t>(bytes.size() / (2 * field_->bytes()), kMaxChainPoints);
  });
  const double given = mean(request_.curves, [](const Bytes& basis) { return basis.empty() ? 0 : 1; });

  // A fixed basis loses its cofactor, and a given one has three points multiplied for each prime.
  double products = (1 - given) * kLadderStep * (field_->bits - degree_bits_);
  for (int k = kChainPrimes; k < field_->prime_count(); k++) {
    if (shape_.exponents[k] == 0) continue;
    // A step maps the caller's points, and most steps one of the strategy's.
    const LargeStep& step = field_->plan->large_steps[k - kChainPrimes];
    products += step.cost + (points + 0.5) * step.cost_of_image + given * 3 * kLadderStep * degree_bits_;
  }
  return products;
}

Kind ChainTask::kind() const {
  constexpr int kHeavyScratch = 10'000;
  return {.name = field_->name,
          .program = program_of<Chains>(*field_),
          .is_heavy = shape_.scratch > kHeavyScratch};
}

std::unique_ptr<StartedJobs> ChainTask::start_items(size_t first, std::span<Result> results,
                                                    const RandomSource& random) const {
  return std::make_unique<JobsOfTask<ChainTask>>(*this, first, results, random);
}

Status ChainTask::load(size_t item, const RandomSource& /*random*/, ChainJob& job, Result& /*result*/) const {
  job.shape = shape_;
  Status status;
  if (shape_.kind == ChainKind::kDecompress) {
    job.shape.bits = {static_cast<uint16_t>(format_->scalar_bits())};
    status = format_->decode(entry_of(request_.curves, item), job);
  } else {
    status = load_basis(item, job);
    if (status.ok()) status = load_scalar(item, job);
    if (status.ok()) status = load_points(item, job);
  }
  if (status.ok()) job.outcome = ChainOutcome::kWaiting;
  return status;
}

// The field's own basis needs no check, and its components are known, which makes the split-prime form the
// faster. A field with large primes does not have that form.
Status ChainTask::load_basis(size_t item, ChainJob& job) const {
  const auto bytes = entry_of(request_.curves, item);
  job.shape.is_fixed = bytes.empty() || std::ranges::equal(bytes, fixed_basis_);
  job.shape.is_split = field_->large_primes.empty() && (job.shape.is_fixed || request_.split_prime);
  if (job.shape.is_fixed) return {};
  const size_t size = 2 * field_->bytes();
  if (bytes.size() != 3 * size)
    return {Code::kWrongLength,
            "the basis has " + std::to_string(bytes.size()) + " bytes, not " + std::to_string(3 * size)};
  for (size_t i = 0; i < 3; i++) {
    if (!decode_element(*field_, bytes.subspan(i * size, size), false, job.basis[i]))
      return {Code::kNonCanonicalElement, "point " + std::to_string(i + 1) + " of the basis is not below p"};
  }
  return {};
}

Status ChainTask::load_scalar(size_t item, ChainJob& job) const {
  Number& scalar = job.scalars.back();
  if (Status status = decode_scalar(entry_of(request_.secrets, item), degree_, scalar); !status.ok())
    return status;
  if (!job.shape.is_split) {
    job.scalars[0] = scalar;
    job.shape.bits = {static_cast<uint16_t>(degree_bits_)};
  }
  for (int k = 0; k < kChainPrimes && job.shape.is_split; k++) {
    if (shape_.exponents[k] > 0)
      job.scalars[k] = prime_powers_[k] == degree_ ? scalar : residue(scalar, degree_bits_, prime_powers_[k]);
  }
  return {};
}

Status ChainTask::load_points(size_t item, ChainJob& job) const {
  const auto bytes = entry_of(request_.points, item);
  const size_t size = 2 * field_->bytes();
  const size_t fewest = shape_.kind == ChainKind::kDual ? 1 : 0;
  if (bytes.size() % size != 0 || bytes.size() < fewest * size || bytes.size() > kMaxChainPoints * size) {
    return {Code::kWrongLength, "the points have " + std::to_string(bytes.size()) + " bytes; give from " +
                                    std::to_string(fewest) + " to " + std::to_string(kMaxChainPoints) +
                                    ", of " + std::to_string(size) + " bytes each"};
  }
  job.shape.points = bytes.size() / size;
  for (size_t i = 0; i < job.shape.points; i++) {
    if (!decode_element(*field_, bytes.subspan(i * size, size), true, job.points[i]))
      return {Code::kNonCanonicalElement, "point " + std::to_string(i + 1) + " is not below p"};
  }
  return {};
}

void ChainTask::finish(const ChainJob& job, Result& result) const {
  result = {status_of(job)};
  if (!result.status.ok()) return;
  if (shape_.kind == ChainKind::kCompress) {
    result.status = format_->encode(job, result.curve);
  } else if (shape_.kind == ChainKind::kDecompress) {
    for (const Element& x : job.basis) append_element(*field_, x, result.points);
  } else {
    append_element(*field_, job.coefficient, result.curve);
    append_element(*field_, job.j_invariant, result.j_invariant);
    for (int i = 0; i < job.shape.points; i++) append_element(*field_, job.points[i], result.points);
  }
}

}  // namespace warpside
