#include "host/chains/compressed.h"

#include <algorithm>
#include <string>

#include "host/chains/encoding.h"

namespace warpside {
namespace {

Integer order_of(const ChainFieldData& field, int prime) {
  return Integer::power(prime, field.plan->torsion[prime - 2].exponent);
}

}  // namespace

CompressedFormat::CompressedFormat(const ChainFieldData& field, int prime)
    : field_(field),
      prime_(prime),
      order_(order_of(field, prime)),
      width_(std::max((order_of(field, 2) - 1).bits(), (order_of(field, 3) - 1).bits())) {}

// The lowest digit comes times the power of the prime that fills up its window.
Integer CompressedFormat::logarithm(const ChainJob& job, int slot) const {
  const PairingPlan& plan = field_.plan->pairings[prime_ - 2];
  const auto power = [&](int exponent) { return Integer::power(prime_, exponent).words()[0]; };
  const uint32_t base = power(plan.window);
  const uint32_t padding = power(plan.window * plan.steps.size - field_.plan->torsion[prime_ - 2].exponent);
  Integer sum;
  for (int step = plan.steps.size - 1; step > 0; step--) sum = sum * base + job.logarithms[slot][step];
  return sum * (base / padding) + job.logarithms[slot][0] / padding;
}

// The pairing is alternating, so the image of P is a multiple of log(P, V) U - log(P, U) V, and that of Q
// is the same multiple of its like. One entry is scaled to 1, and left out.
Status CompressedFormat::encode(const ChainJob& job, SecretBytes& bytes) const {
  std::array<Integer, 4> matrix{logarithm(job, 2), Integer() - logarithm(job, 0), logarithm(job, 3),
                                Integer() - logarithm(job, 1)};
  if (!is_unit(matrix[0] * matrix[3] - matrix[1] * matrix[2]))
    return {Code::kOutOfRounds, "the codomain's points are no basis, which points to a fault of the machine"};
  const uint32_t pivot = is_unit(matrix[0]) ? 0 : 1;
  const Integer scale = (matrix[pivot] % order_).inverse(order_);
  Integer tail;
  for (const uint32_t entry : {3U, 2U, 1 - pivot}) tail = (tail << width_) + matrix[entry] * scale % order_;
  tail = (tail << kOtherBits) + (job.counters[0] | job.counters[1] << 8 | pivot << 16);

  append_element(field_, job.coefficient, bytes);
  const Bytes rest = tail.bytes(size() - bytes.size());
  bytes.insert(bytes.end(), rest.begin(), rest.end());
  return {};
}

Status CompressedFormat::decode(std::span<const uint8_t> bytes, ChainJob& job) const {
  if (bytes.size() != size()) {
    return {Code::kWrongLength, "the compressed basis has " + std::to_string(bytes.size()) + " bytes, not " +
                                    std::to_string(size())};
  }
  const auto corrupt = [](const std::string& fault) {
    return Status{Code::kCorruptBasis, "the compressed basis is corrupt: " + fault};
  };
  if (!decode_element(field_, bytes.first(2 * field_.bytes()), false, job.coefficient))
    return corrupt("its curve is not below p");
  bytes = bytes.subspan(2 * field_.bytes());
  job.counters = {bytes[0], bytes[1]};
  if (bytes[0] == 0 || (prime_ == 2 ? bytes[1] != 0 : bytes[1] <= bytes[0]))
    return corrupt("its counters are impossible");

  const uint32_t pivot = bytes[2] & 1;
  std::array<Integer, 4> matrix{1, 1, 1, 1};
  Integer tail = Integer::from_bytes(bytes) >> kOtherBits;
  for (const uint32_t entry : {1 - pivot, 2U, 3U}) {
    matrix[entry] = tail % (Integer(1) << width_);
    tail = tail >> width_;
    if (!(matrix[entry] < order_)) return corrupt("an entry of its matrix is too large");
  }
  if (tail.bits() > 0) return corrupt("its spare bits are not zero");
  if (!is_unit(matrix[0] * matrix[3] - matrix[1] * matrix[2])) return corrupt("its matrix has no inverse");

  const std::array<std::array<Integer, 2>, 3> rows{
      {{matrix[0], matrix[1]}, {matrix[2], matrix[3]}, {matrix[0] - matrix[2], matrix[1] - matrix[3]}}};
  for (int k = 0; k < 3; k++) {
    const int first = is_unit(rows[k][0]) ? 0 : 1;
    const Integer unit = rows[k][first] % order_;
    job.swaps |= first << k;
    job.scalars[2 * k] = unit.words();
    job.scalars[2 * k + 1] = (rows[k][1 - first] * unit.inverse(order_) % order_).words();
  }
  return {};
}

}  // namespace warpside
