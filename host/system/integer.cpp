#include "host/system/integer.h"

#include <new>

namespace warpside {
namespace {

BN_CTX* scratch() {
  thread_local std::unique_ptr<BN_CTX, void (*)(BN_CTX*)> context(nullptr, BN_CTX_free);
  if (context == nullptr) context.reset(BN_CTX_new());
  if (context == nullptr) throw std::bad_alloc();
  return context.get();
}

}  // namespace

// With the preconditions of the header, OpenSSL fails only for lack of memory.
Integer::Integer(uint32_t value) : value_(BN_new(), BN_free) {
  if (value_ == nullptr || BN_set_word(value_.get(), value) != 1) throw std::bad_alloc();
}

template <class Compute>
Integer Integer::made_by(Compute compute) {
  Integer result;
  if (!compute(result.value_.get(), scratch())) throw std::bad_alloc();
  return result;
}

Integer Integer::from_bytes(std::span<const uint8_t> little_endian) {
  return made_by([&](BIGNUM* r, BN_CTX*) {
    return BN_lebin2bn(little_endian.data(), static_cast<int>(little_endian.size()), r);
  });
}

Integer Integer::power(uint32_t base, int exponent) {
  return made_by([&](BIGNUM* r, BN_CTX* c) {
    return BN_exp(r, Integer(base).value_.get(), Integer(exponent).value_.get(), c);
  });
}

Bytes Integer::bytes(size_t size) const {
  Bytes bytes(size);
  BN_bn2lebinpad(value_.get(), bytes.data(), static_cast<int>(size));
  return bytes;
}

uint32_t Integer::remainder(uint32_t divisor) const { return BN_mod_word(value_.get(), divisor); }

Integer Integer::inverse(const Integer& modulus) const {
  return made_by(
      [&](BIGNUM* r, BN_CTX* c) { return BN_mod_inverse(r, value_.get(), modulus.value_.get(), c); });
}

Integer Integer::power_modulo(const Integer& exponent, const Integer& modulus) const {
  return made_by([&](BIGNUM* r, BN_CTX* c) {
    return BN_mod_exp(r, value_.get(), exponent.value_.get(), modulus.value_.get(), c);
  });
}

Integer operator+(const Integer& a, const Integer& b) {
  return Integer::made_by([&](BIGNUM* r, BN_CTX*) { return BN_add(r, a.value_.get(), b.value_.get()); });
}

Integer operator-(const Integer& a, const Integer& b) {
  return Integer::made_by([&](BIGNUM* r, BN_CTX*) { return BN_sub(r, a.value_.get(), b.value_.get()); });
}

Integer operator*(const Integer& a, const Integer& b) {
  return Integer::made_by([&](BIGNUM* r, BN_CTX* c) { return BN_mul(r, a.value_.get(), b.value_.get(), c); });
}

Integer operator%(const Integer& a, const Integer& modulus) {
  return Integer::made_by(
      [&](BIGNUM* r, BN_CTX* c) { return BN_nnmod(r, a.value_.get(), modulus.value_.get(), c); });
}

Integer operator<<(const Integer& a, int bits) {
  return Integer::made_by([&](BIGNUM* r, BN_CTX*) { return BN_lshift(r, a.value_.get(), bits); });
}

Integer operator>>(const Integer& a, int bits) {
  return Integer::made_by([&](BIGNUM* r, BN_CTX*) { return BN_rshift(r, a.value_.get(), bits); });
}

}  // namespace warpside
