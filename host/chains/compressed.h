// The bytes of a compressed basis. docs/chains.md gives the format.
#pragma once

#include <span>

#include "host/chains/integer.h"
#include "kernels/chain/job.h"
#include "warpside/status.h"

namespace warpside {

class CompressedFormat {
 public:
  // For the torsion of 2 or 3.
  CompressedFormat(const ChainFieldData& field, int prime);

  [[nodiscard]] size_t size() const { return 2 * field_.bytes() + (3 * width_ + kOtherBits + 7) / 8; }
  [[nodiscard]] int scalar_bits() const { return order_.bits(); }

  // From a job that has compressed, and into one that is to decompress.
  Status encode(const ChainJob& job, SecretBytes& bytes) const;
  Status decode(std::span<const uint8_t> bytes, ChainJob& job) const;

 private:
  static constexpr int kOtherBits = 17;

  [[nodiscard]] Integer logarithm(const ChainJob& job, int slot) const;
  [[nodiscard]] bool is_unit(const Integer& n) const { return (n % order_).remainder(prime_) != 0; }

  const ChainFieldData& field_;
  uint32_t prime_;
  Integer order_;
  int width_;  // of an entry of the matrix, for either prime
};

}  // namespace warpside
