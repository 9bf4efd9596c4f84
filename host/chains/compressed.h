// The bytes of a compressed basis. docs/chains.md gives the format.
#pragma once

#include <span>

#include "host/system/integer.h"
#include "kernels/chain/job.h"
#include "warpside/status.h"

namespace warpside {

class CompressedFormat {
 public:
  // For a basis of this torsion. Both have the same size().
  CompressedFormat(const ChainFieldData& field, Torsion torsion);

  [[nodiscard]] size_t size() const { return 2 * field_.bytes() + (3 * width_ + kHeaderBits + 7) / 8; }
  [[nodiscard]] int scalar_bits() const { return order_.bits(); }

  // From a job that has compressed, and into one that is to decompress.
  Status encode(const ChainJob& job, SecretBytes& bytes) const;
  Status decode(std::span<const uint8_t> bytes, ChainJob& job) const;

 private:
  // Between the curve and the matrix lie a byte for each counter, and the bit that says which entry is 1.
  static constexpr int kCounterBits = 8;
  static constexpr int kPivotBit = 2 * kCounterBits;
  static constexpr int kHeaderBits = kPivotBit + 1;

  [[nodiscard]] Integer logarithm(const LogDigits& digits) const;
  [[nodiscard]] bool is_unit(const Integer& n) const {
    return (n % order_).remainder(prime_of(torsion_)) != 0;
  }

  const ChainFieldData& field_;
  Torsion torsion_;
  Integer order_;
  int width_;  // of an entry of the matrix, for either torsion
};

}  // namespace warpside
