#include "warpside/convert.h"

#include <sodium.h>

#include "host/actions/curves.h"
#include "host/actions/keys.h"
#include "host/actions/sets.h"
#include "host/actions/stream_keys.h"

namespace warpside {
namespace {

// More than the frames in which a key is sampled, and far less than a caller's stack.
constexpr size_t kSamplerStackBytes = 8 << 10;

Converted convert_curve(std::string_view name, std::span<const uint8_t> value, bool to_integer) {
  const SetData* set = find_set(all_sets(), name);
  if (set == nullptr) return {unknown_set(all_sets())};
  if (Status status = check_encoding(*set->field, value); !status.ok()) return {status};
  SecretBytes bytes(value.begin(), value.end());
  change_format(*set->field, to_integer ? set->curve_format : CurveFormat::kPlain,
                to_integer ? CurveFormat::kPlain : set->curve_format, bytes);
  return {{}, bytes};
}

Converted convert_key(std::string_view name, std::span<const uint8_t> value, bool to_exponents) {
  const SetData* set = find_set(all_sets(), name);
  if (set == nullptr) return {unknown_set(all_sets())};
  const Plan& plan = *set->plan;
  Exponents exponents{};
  Converted converted{to_exponents ? decode_private_key(*set, value, exponents)
                                   : decode_vector(plan, bounds_of(plan), {value}, 0, exponents)};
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

Converted private_key_from_stream(std::string_view set, const std::function<bool(std::span<uint8_t>)>& read) {
  const SetData* data = find_set(all_sets(), set);
  if (data == nullptr) return {unknown_set(all_sets())};
  Exponents exponents{};
  Converted key{exponents_from_stream(*data->plan, read, exponents)};
  if (key.status.ok()) key.bytes = encode_exponents(*data->plan, data->format, exponents);
  wipe(&exponents, sizeof exponents);
  sodium_stackzero(kSamplerStackBytes);
  return key;
}

Converted curve_to_integer(std::string_view set, std::span<const uint8_t> curve) {
  return convert_curve(set, curve, true);
}

Converted curve_from_integer(std::string_view set, std::span<const uint8_t> integer) {
  return convert_curve(set, integer, false);
}

}  // namespace warpside
