#include "warpside/convert.h"

#include <sodium.h>

#include <array>
#include <cstring>

#include "host/actions/keys.h"
#include "host/actions/sets.h"
#include "kernels/common/fp.h"
#include "kernels/fp_cpu/portable.h"
#include "params/embedded.h"

namespace warpside {
namespace {

// More than the stack that `rescale` leaves its value on.
constexpr size_t kFieldFrames = 32 * sizeof(uint32_t) * kMaxWords;

// Divides by 2^(8 * bytes) modulo p, or multiplies by it. That is the portable field's own radix.
template <class Field>
[[gnu::noinline]] void rescale(std::span<uint8_t> value, bool to_integer) {
  using B = Portable<Field>;
  static_assert(sizeof(typename B::Limbs) == sizeof(Field::kModulus));
  typename B::Limbs limbs;
  std::memcpy(limbs.data(), value.data(), sizeof limbs);
  if (to_integer) {
    B::multiply(limbs, limbs, {1});
  } else {
    for (size_t bit = 0; bit < 8 * sizeof limbs; bit++) B::add(limbs, limbs, limbs);
  }
  std::memcpy(value.data(), limbs.data(), sizeof limbs);
}

template <class... Field>
constexpr auto rescalers(FieldList<Field...> /*fields*/) {
  return std::array{&rescale<Field>...};
}

Converted convert_curve(std::string_view name, std::span<const uint8_t> value, bool to_integer) {
  const SetData* set = find_set(kCatalog, name);
  if (set == nullptr) return {unknown_set(kCatalog)};
  if (Status status = check_encoding(*set->field, value); !status.ok()) return {status};
  SecretBytes bytes(value.begin(), value.end());
  rescalers(Fields{})[set->plan->field](bytes, to_integer);
  sodium_stackzero(kFieldFrames);
  return {{}, bytes};
}

Converted convert_key(std::string_view name, std::span<const uint8_t> value, bool to_exponents) {
  const SetData* set = find_set(kCatalog, name);
  if (set == nullptr) return {unknown_set(kCatalog)};
  const Plan& plan = *set->plan;
  Exponents exponents{};
  Converted converted{to_exponents ? decode_private_key(*set, value, exponents)
                                   : decode_vector(plan, bounds_of(plan), value, exponents)};
  if (converted.status.ok()) {
    converted.bytes = encode_exponents(plan, to_exponents ? KeyFormat::kInt8 : set->format, exponents);
  }
  wipe(&exponents, sizeof exponents);
  return converted;
}

}  // namespace

Converted private_key_to_exponents(std::string_view set, std::span<const uint8_t> key) {
  return convert_key(set, key, true);
}

Converted private_key_from_exponents(std::string_view set, std::span<const uint8_t> exponents) {
  return convert_key(set, exponents, false);
}

Converted curve_to_integer(std::string_view set, std::span<const uint8_t> curve) {
  return convert_curve(set, curve, true);
}

Converted curve_from_integer(std::string_view set, std::span<const uint8_t> integer) {
  return convert_curve(set, integer, false);
}

}  // namespace warpside
