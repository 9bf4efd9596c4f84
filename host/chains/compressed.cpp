#include "host/chains/compressed.h"

#include <algorithm>
#include <string>

#include "host/chains/encoding.h"

namespace warpside {
namespace {

// The images of P and Q are multiples of aU + bV and cU + dV: see kernels/chain/compression.h.
using Matrix = std::array<Integer, 4>;
constexpr int kA = 0;
constexpr int kB = 1;
constexpr int kC = 2;
constexpr int kD = 3;

Integer determinant(const Matrix& matrix) { return matrix[kA] * matrix[kD] - matrix[kB] * matrix[kC]; }

// The pivot, a or b, is scaled to 1 and left out. These are the rest, from the lowest bits up.
std::array<int, 3> stored_entries(bool pivot_is_b) { return {pivot_is_b ? kA : kB, kC, kD}; }

Integer order_of(const ChainFieldData& field, Torsion torsion) {
  return Integer::power(prime_of(torsion), field.plan->exponent_of(torsion));
}

}  // namespace

CompressedFormat::CompressedFormat(const ChainFieldData& field, Torsion torsion)
    : field_(field),
      torsion_(torsion),
      order_(order_of(field, torsion)),
      width_(std::max((order_of(field, Torsion::kEven) - 1).bits(),
                      (order_of(field, Torsion::kOdd) - 1).bits())) {}

// The lowest digit comes times the power of the prime that fills up its window.
Integer CompressedFormat::logarithm(const LogDigits& digits) const {
  const PairingPlan& plan = field_.plan->pairing_on(torsion_);
  const auto power = [&](int exponent) {
    return Integer::power(prime_of(torsion_), exponent).as<Number>()[0];
  };
  const uint32_t base = power(plan.window);
  const uint32_t padding = power(plan.window * plan.steps.size - field_.plan->exponent_of(torsion_));
  Integer sum;
  for (int step = plan.steps.size - 1; step > 0; step--) sum = sum * base + digits[step];
  return sum * (base / padding) + digits[0] / padding;
}

// The pairing tau is alternating, so with g = tau(U, V),
//
//   tau(aU + bV, V) = g^a,  tau(aU + bV, U) = g^-b,
//
// and likewise for c and d. The logarithms have another base than g, which scales the whole matrix by a unit.
Status CompressedFormat::encode(const ChainJob& job, SecretBytes& bytes) const {
  const Matrix matrix{logarithm(job.logarithms[kV][kP]), Integer() - logarithm(job.logarithms[kU][kP]),
                      logarithm(job.logarithms[kV][kQ]), Integer() - logarithm(job.logarithms[kU][kQ])};
  if (!is_unit(determinant(matrix)))
    return {Code::kOutOfRounds, "the codomain's points are no basis, which points to a fault of the machine"};
  const bool pivot_is_b = !is_unit(matrix[kA]);
  const Integer scale = (matrix[pivot_is_b ? kB : kA] % order_).inverse(order_);
  Integer tail = job.counters[kU] | job.counters[kV] << kCounterBits | (pivot_is_b ? 1 << kPivotBit : 0);
  int shift = kHeaderBits;
  for (const int entry : stored_entries(pivot_is_b)) {
    tail = tail + ((matrix[entry] * scale % order_) << shift);
    shift += width_;
  }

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
  job.counters = {bytes[kU], bytes[kV]};
  // Counters start from 1. An entangled pair has one, and otherwise V's goes on from U's.
  const bool v_is_possible =
      torsion_ == Torsion::kEven ? job.counters[kV] == 0 : job.counters[kV] > job.counters[kU];
  if (job.counters[kU] == 0 || !v_is_possible) return corrupt("its counters are impossible");

  const bool pivot_is_b = (bytes[kPivotBit / 8] & 1) != 0;
  Matrix matrix{1, 1, 1, 1};
  Integer tail = Integer::from_bytes(bytes) >> kHeaderBits;
  for (const int entry : stored_entries(pivot_is_b)) {
    matrix[entry] = tail % (Integer(1) << width_);
    tail = tail >> width_;
    if (!(matrix[entry] < order_)) return corrupt("an entry of its matrix is too large");
  }
  if (tail.bits() > 0) return corrupt("its spare bits are not zero");
  if (!is_unit(determinant(matrix))) return corrupt("its matrix has no inverse");

  // The coordinates of P, Q and P - Q. The determinant is a unit, so each row holds one, which is factored
  // out.
  const auto& [a, b, c, d] = matrix;
  const std::array<std::array<Integer, 2>, 3> rows{{{a, b}, {c, d}, {a - c, b - d}}};
  for (int k = 0; k < 3; k++) {
    const bool is_swapped = !is_unit(rows[k][kU]);
    const Integer unit = rows[k][is_swapped ? kV : kU] % order_;
    const Integer& other = rows[k][is_swapped ? kU : kV];
    if (is_swapped) job.swaps |= 1 << k;
    job.scalars[unit_scalar(k)] = unit.as<Number>();
    job.scalars[ratio_scalar(k)] = (other * unit.inverse(order_) % order_).as<Number>();
  }
  return {};
}

}  // namespace warpside
