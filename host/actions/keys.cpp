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

struct Exponent {
  uint32_t magnitude;
  Mask negative;
};

// Of 4, 8 or 16 bits.
[[gnu::always_inline]] inline Exponent exponent_at(std::span<const uint8_t> bytes, int i, int bits) {
  const uint32_t value =
      bits == 16 ? bytes[2 * i] | bytes[2 * i + 1] << 8 : bytes[i * bits / 8] >> shift_of(i, bits);
  const Mask negative = ct::has_bit(value, bits - 1);
  return {ct::select(negative, 0 - value, value) & ((1U << bits) - 1), negative};
}

// Returns whether the exponents are within their bounds, and suit the variant. Requires the right number of
// bytes.
bool decode(const Plan& plan, const Bounds& bounds, std::span<const uint8_t> bytes, int bits, uint32_t pass,
            Exponents& exponents) {
  Mask outside = Mask::none();
  for (int g = 0; g < plan.group_count; g++) {
    const Group& group = plan.groups[g];
    uint32_t norm = 0;
    for (int i = group.first; i < group.first + group.size; i++) {
      const auto [magnitude, negative] = exponent_at(bytes, i, bits);
      exponents[i] = part_in_pass(magnitude, pass) | negative.as_bit() << kSignBit;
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

uint32_t VectorBytes::steps_for(int first, int count) const {
  uint32_t steps = 0;
  for (int i = first; i < first + count; i++) steps += exponent_at(bytes, i, is_wide ? 16 : 8).magnitude;
  return steps;
}

uint32_t part_in_pass(uint32_t magnitude, uint32_t pass) {
  const uint32_t before = pass * kMaxBound;
  const uint32_t rest = ct::select(ct::less(magnitude, before), 0U, magnitude - before);
  return ct::select<uint32_t>(ct::less<uint32_t>(rest, kMaxBound), rest, kMaxBound);
}

Status check_length(std::string_view what, size_t size, size_t expected) {
  if (size == expected) return {};
  return {Code::kWrongLength, std::string(what) + " has " + std::to_string(size) + " bytes, and needs " +
                                  std::to_string(expected)};
}

size_t private_key_bytes(const SetData& set) { return encoded_size(*set.plan, set.format); }

Bounds bounds_of(const Plan& plan) {
  Bounds bounds(plan.group_count);
  for (int g = 0; g < plan.group_count; g++) bounds[g] = plan.groups[g].bound;
  return bounds;
}

Status decode_private_key(const SetData& set, std::span<const uint8_t> key, Exponents& exponents) {
  if (Status status = check_length("the private key", key.size(), private_key_bytes(set)); !status.ok())
    return status;
  if (decode(*set.plan, bounds_of(*set.plan), key, exponent_bits(set.format), 0, exponents)) return {};
  return {Code::kOutsideKeySpace, "the private key is outside the key space of " + std::string(set.name)};
}

Status decode_vector(const Plan& plan, const Bounds& bounds, VectorBytes vector, uint32_t pass,
                     Exponents& exponents) {
  if (vector.bytes.size() % vector.bytes_each() != 0)
    return {Code::kWrongLength, "the vector has an odd number of bytes, and each wide exponent needs two"};
  if (const size_t count = vector.bytes.size() / vector.bytes_each();
      count != static_cast<size_t>(plan.prime_count)) {
    return {Code::kWrongLength, "the vector has " + std::to_string(count) + " exponents, and needs " +
                                    std::to_string(plan.prime_count)};
  }
  if (decode(plan, bounds, vector.bytes, vector.is_wide ? 16 : 8, pass, exponents)) return {};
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

}  // namespace warpside
