#include "host/actions/curves.h"

#include <array>
#include <cstring>
#include <string>

#include "host/actions/keys.h"
#include "kernels/common/ct.h"
#include "kernels/common/radix.h"
#include "warpside/bytes.h"

namespace warpside {
namespace {

// An integer of up to twice a field's words, and a carry. It may be a shared secret.
struct Words : std::array<uint32_t, 2 * kMaxWords + 1> {
  Words() : array{} {}
  explicit Words(std::span<const uint8_t> bytes) : array{} {
    std::memcpy(data(), bytes.data(), bytes.size());
  }
  Words(const Words&) = delete;
  ~Words() { wipe(data(), sizeof(array)); }
};

// Over the words of p. Returns where a < b.
ct::Mask<uint32_t> subtract(const FieldData& field, Words& difference, const uint32_t* a, const uint32_t* b) {
  uint64_t word = 0;
  for (size_t i = 0; i < field.modulus.size(); i++) {
    word = uint64_t{a[i]} - b[i] - (word >> 63);
    difference[i] = static_cast<uint32_t>(word);
  }
  return {static_cast<uint32_t>(ct::has_bit(word, 63).bits)};
}

// Writes a value below 2p, which has one word more than p, as a curve.
void store_reduced(const FieldData& field, const uint32_t* value, std::span<uint8_t> curve) {
  Words less;
  const ct::Mask<uint32_t> is_below_p =
      subtract(field, less, value, field.modulus.data()) & ct::is_zero(value[field.modulus.size()]);
  for (size_t i = 0; i < field.modulus.size(); i++) less[i] = ct::select(is_below_p, value[i], less[i]);
  std::memcpy(curve.data(), less.data(), curve.size());
}

// Montgomery's product, whose radix is 2^(8 * bytes).
void multiply_by(const FieldData& field, std::span<const uint32_t> factor, std::span<uint8_t> curve) {
  const std::span<const uint32_t> p = field.modulus;
  const auto minus_inverse = static_cast<uint32_t>(minus_inverse_of(p[0]));
  const Words x(curve);
  Words sum;
  const auto add_row = [&](size_t row, uint32_t multiple, std::span<const uint32_t> words) {
    uint64_t carry = 0;
    for (size_t i = 0; i < words.size(); i++) {
      carry = (carry >> 32) + sum[row + i] + uint64_t{multiple} * words[i];
      sum[row + i] = static_cast<uint32_t>(carry);
    }
    carry = (carry >> 32) + sum[row + words.size()];
    sum[row + words.size()] = static_cast<uint32_t>(carry);
    sum[row + words.size() + 1] += carry >> 32;
  };
  for (size_t row = 0; row < p.size(); row++) {
    add_row(row, x[row], factor);
    add_row(row, sum[row] * minus_inverse, p);
  }
  store_reduced(field, &sum[p.size()], curve);
}

}  // namespace

Status check_encoding(const FieldData& field, std::span<const uint8_t> curve) {
  if (Status status = check_length("the curve", curve.size(), field.bytes()); !status.ok()) return status;
  Words difference;
  // Every shared secret is canonical, so this tells nothing about one.
  if (ct::declassify(subtract(field, difference, Words(curve).data(), field.modulus.data())).bits != 0)
    return {};
  return {Code::kNonCanonicalCurve, "the curve is not canonical: its value is not below p"};
}

void change_format(const FieldData& field, CurveFormat from, CurveFormat to, std::span<uint8_t> curve) {
  if (from == to) return;
  static constexpr std::array<uint32_t, kMaxWords> kOne{1};
  multiply_by(field,
              to == CurveFormat::kPlain ? std::span(kOne).first(field.modulus.size()) : field.encoded_radix,
              curve);
}

void twist(const FieldData& field, std::span<uint8_t> curve) {
  Words negative;
  subtract(field, negative, field.modulus.data(), Words(curve).data());
  store_reduced(field, negative.data(), curve);
}

}  // namespace warpside
