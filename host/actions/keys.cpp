#include "host/actions/keys.h"

#include <string>

#include "kernels/common/ct.h"
#include "kernels/isogeny/job.h"

namespace warpside {
namespace {

using Mask = ct::Mask<uint32_t>;

int exponent_bits(KeyFormat format) { return format == KeyFormat::kInt4 ? 4 : 8; }

size_t encoded_size(const Plan& plan, KeyFormat format) {
  return plan.prime_count * exponent_bits(format) / 8;
}

// How far up its byte exponent i lies.
int shift_of(int i, int bits) { return 8 - bits - i * bits % 8; }

Status check_length(std::string_view what, size_t size, size_t expected) {
  if (size == expected) return {};
  return {Code::kWrongLength, std::string(what) + " has " + std::to_string(size) + " bytes, and needs " +
                                  std::to_string(expected)};
}

// Returns whether the exponents are within their bounds, and suit the variant. Requires the right number of
// bytes.
bool decode(const Plan& plan, KeyFormat format, std::span<const uint8_t> bounds,
            std::span<const uint8_t> bytes, Exponents& exponents) {
  const int bits = exponent_bits(format);
  Mask outside = Mask::none();
  for (int g = 0; g < plan.group_count; g++) {
    const Group& group = plan.groups[g];
    uint32_t norm = 0;
    for (int i = group.first; i < group.first + group.size; i++) {
      const uint32_t value = bytes[i * bits / 8] >> shift_of(i, bits);
      const Mask negative = ct::has_bit(value, bits - 1);
      const uint32_t magnitude = ct::select(negative, 0 - value, value) & ((1U << bits) - 1);
      exponents[i] = magnitude | negative.as_bit() << kSignBit;
      norm += magnitude;
      if (plan.variant == Variant::kPositive) outside = outside | negative;
    }
    outside = outside | ct::less<uint32_t>(bounds[g], norm);
    if (plan.variant == Variant::kDummyFree) outside = outside | ct::has_bit(norm ^ bounds[g], 0);
  }
  // The caller is told whether the key is valid, and nothing about which exponent is not.
  return ct::declassify(outside).bits == 0;
}

}  // namespace

size_t private_key_bytes(const SetData& set) { return encoded_size(*set.plan, set.format); }

Bytes bounds_of(const Plan& plan) {
  Bytes bounds(plan.group_count);
  for (int g = 0; g < plan.group_count; g++) bounds[g] = plan.groups[g].bound;
  return bounds;
}

Status decode_private_key(const SetData& set, std::span<const uint8_t> key, Exponents& exponents) {
  if (Status status = check_length("the private key", key.size(), private_key_bytes(set)); !status.ok())
    return status;
  if (decode(*set.plan, set.format, bounds_of(*set.plan), key, exponents)) return {};
  return {Code::kOutsideKeySpace, "the private key is outside the key space of " + std::string(set.name)};
}

Status decode_vector(const Plan& plan, std::span<const uint8_t> bounds, std::span<const uint8_t> vector,
                     Exponents& exponents) {
  if (vector.size() != static_cast<size_t>(plan.prime_count)) {
    return {Code::kWrongLength, "the vector has " + std::to_string(vector.size()) + " exponents, and needs " +
                                    std::to_string(plan.prime_count)};
  }
  if (decode(plan, KeyFormat::kInt8, bounds, vector, exponents)) return {};
  return {Code::kOutsideKeySpace, "an exponent is outside its allowed range"};
}

SecretBytes encode_exponents(const Plan& plan, KeyFormat format, const Exponents& exponents) {
  const int bits = exponent_bits(format);
  SecretBytes bytes(encoded_size(plan, format));
  for (int i = 0; i < plan.prime_count; i++) {
    const uint32_t magnitude = exponents[i] & ((1U << kSignBit) - 1);
    const uint32_t value =
        ct::select(ct::has_bit<uint32_t>(exponents[i], kSignBit), 0 - magnitude, magnitude);
    bytes[i * bits / 8] |= (value & ((1U << bits) - 1)) << shift_of(i, bits);
  }
  return bytes;
}

bool is_all_zero(std::span<const uint8_t> bytes) {
  uint32_t bits = 0;
  for (const uint8_t byte : bytes) bits |= byte;
  // An input that is zero is refused, and so its caller is told anyway.
  return ct::declassify(ct::is_zero(bits)).bits != 0;
}

Status check_encoding(const FieldData& field, std::span<const uint8_t> curve) {
  if (Status status = check_length("the curve", curve.size(), field.bytes()); !status.ok()) return status;
  uint32_t borrow = 0;
  for (size_t i = 0; i < curve.size(); i++) {
    borrow = (curve[i] - ((field.modulus[i / 4] >> (8 * (i % 4))) & 0xff) - borrow) >> 31;
  }
  // Every shared secret is canonical, so this tells nothing about one.
  if (ct::declassify(ct::has_bit(borrow, 0)).bits != 0) return {};
  return {Code::kNonCanonicalCurve, "the curve is not canonical: its value is not below p"};
}

}  // namespace warpside
