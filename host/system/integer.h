// Integers of any size, for public values alone.
#pragma once

#include <openssl/bn.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>

#include "warpside/bytes.h"

namespace warpside {

class Integer {
 public:
  Integer(uint32_t value = 0);
  static Integer from_bytes(std::span<const uint8_t> little_endian);
  static Integer power(uint32_t base, int exponent);

  // These require a value that is not negative, and fits.
  [[nodiscard]] Bytes bytes(size_t size) const;
  template <class Words>
  [[nodiscard]] Words as() const {
    Words words;
    std::memcpy(&words, bytes(sizeof words).data(), sizeof words);
    return words;
  }

  [[nodiscard]] int bits() const { return BN_num_bits(value_.get()); }
  [[nodiscard]] uint32_t remainder(uint32_t divisor) const;
  // Requires an integer that is prime to the modulus.
  [[nodiscard]] Integer inverse(const Integer& modulus) const;
  // Requires an exponent that is not negative.
  [[nodiscard]] Integer power_modulo(const Integer& exponent, const Integer& modulus) const;

  friend Integer operator+(const Integer& a, const Integer& b);
  friend Integer operator-(const Integer& a, const Integer& b);
  friend Integer operator*(const Integer& a, const Integer& b);
  friend Integer operator%(const Integer& a, const Integer& modulus);  // never negative
  friend Integer operator<<(const Integer& a, int bits);
  friend Integer operator>>(const Integer& a, int bits);
  friend bool operator<(const Integer& a, const Integer& b) {
    return BN_cmp(a.value_.get(), b.value_.get()) < 0;
  }
  friend bool operator==(const Integer& a, const Integer& b) {
    return BN_cmp(a.value_.get(), b.value_.get()) == 0;
  }

 private:
  // compute(result, context) returns whether it succeeded.
  template <class Compute>
  static Integer made_by(Compute compute);

  std::shared_ptr<BIGNUM> value_;
};

}  // namespace warpside
