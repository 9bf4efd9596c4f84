#include "host/chains/encoding.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "host/system/integer.h"
#include "kernels/common/ct.h"

namespace warpside {
namespace {

using Mask = ct::Mask<uint32_t>;

// Returns where a < b.
Mask subtract(Number& difference, const Number& a, const Number& b) {
  uint64_t word = 0;
  for (size_t i = 0; i < a.size(); i++) {
    word = uint64_t{a[i]} - b[i] - (word >> 63);
    difference[i] = static_cast<uint32_t>(word);
  }
  return {static_cast<uint32_t>(ct::has_bit(word, 63).bits)};
}

Mask is_below(const Number& a, const Number& b) {
  Number difference;
  return subtract(difference, a, b);
}

// The caller is told whether its input was well formed.
bool holds(Mask mask) { return ct::declassify(mask).bits != 0; }

bool take(std::string_view& text, char symbol) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const bool found = text.starts_with(symbol);
  text.remove_prefix(found ? 1 : 0);
  return found;
}

// Zero if there is none, or if it does not fit.
int take_exponent(std::string_view& text) {
  take(text, ' ');
  uint16_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

// Zero if there is none. It reads no more digits than the largest p has.
Integer take_base(std::string_view& text) {
  constexpr int kMostDigits = kMaxChainWords * 32 * 31 / 100;
  take(text, ' ');
  Integer number = 0;
  for (int i = 0; i < kMostDigits && !text.empty() && text[0] >= '0' && text[0] <= '9'; i++) {
    number = number * 10 + (text[0] - '0');
    text.remove_prefix(1);
  }
  return number;
}

}  // namespace

Status parse_degree(const ChainFieldData& field, std::string_view text, DegreeExponents& exponents) {
  const DegreeExponents& even = field.plan->sides[0].exponents;
  const DegreeExponents& odd = field.plan->sides[1].exponents;
  const bool uses_twist = !field.large_primes.empty();
  const auto refusal = [&](const std::string& fault) {
    return Status{Code::kBadRequest, "the degree " + fault + "; it must be a divisor of " +
                                         degree_text(field, even) + (uses_twist ? " or of " : "*") +
                                         degree_text(field, odd) + ", written likewise"};
  };
  const char* const no_divisor =
      uses_twist ? "divides neither p + 1 nor (p - 1) / 2" : "does not divide p + 1";
  exponents = {};
  do {
    const Integer base = take_base(text);
    const int times = take(text, '^') ? take_exponent(text) : 1;
    if (base < 2 || times < 1) return refusal("is not a product of powers");
    Integer found = 1;
    for (int k = 0; k < field.prime_count(); k++) {
      while (exponents[k] + times <= std::max(even[k], odd[k]) && base % (found * field.prime(k)) == 0) {
        found = found * field.prime(k);
        exponents[k] += times;
      }
    }
    if (found != base) return refusal(no_divisor);
  } while (take(text, '*'));
  if (!text.empty()) return refusal("is not a product of powers");
  return !uses_twist || divides(exponents, even) || divides(exponents, odd) ? Status{} : refusal(no_divisor);
}

std::string degree_text(const ChainFieldData& field, const DegreeExponents& exponents) {
  std::string text;
  for (int k = 0; k < field.prime_count(); k++) {
    if (exponents[k] > 0) text += (text.empty() ? "" : "*") + std::to_string(field.prime(k));
    if (exponents[k] > 1) text += "^" + std::to_string(exponents[k]);
  }
  return text;
}

Status decode_scalar(std::span<const uint8_t> bytes, const Number& bound, Number& scalar) {
  if (bytes.empty() || bytes.size() > sizeof scalar)
    return {Code::kWrongLength, "a scalar has from 1 to " + std::to_string(sizeof scalar) + " bytes"};
  scalar = {};
  std::memcpy(scalar.data(), bytes.data(), bytes.size());
  if (!holds(is_below(scalar, bound))) return {Code::kOutsideKeySpace, "the scalar is not below the degree"};
  return {};
}

Number residue(const Number& scalar, int bits, const Number& modulus) {
  Number rest{};
  for (int bit = bits - 1; bit >= 0; bit--) {
    uint32_t carry = scalar[bit / 32] >> (bit % 32) & 1;
    for (uint32_t& word : rest) carry = std::exchange(word, word << 1 | carry) >> 31;
    Number less;
    const Mask stays = subtract(less, rest, modulus);
    ct::blend(rest, ~stays.bits, less);
  }
  return rest;
}

bool decode_element(const ChainFieldData& field, std::span<const uint8_t> bytes, bool may_be_identity,
                    Element& element) {
  Number p{};
  std::ranges::copy(field.modulus, p.begin());
  uint32_t clear_bits = 0;
  for (const uint8_t byte : bytes) clear_bits |= byte ^ 0xff;
  const Mask is_identity = may_be_identity ? ct::is_zero(clear_bits) : Mask::none();
  element = {};
  for (size_t part = 0; part < 2; part++)
    std::memcpy(element[part].data(), &bytes[part * field.bytes()], field.bytes());
  const Mask is_canonical = is_below(element[0], p) & is_below(element[1], p);
  element[0][field.modulus.size() - 1] |= is_identity.bits;
  return holds(is_canonical | is_identity);
}

void append_element(const ChainFieldData& field, const Element& element, SecretBytes& bytes) {
  for (const Number& part : element) {
    const auto* first = reinterpret_cast<const uint8_t*>(part.data());
    bytes.insert(bytes.end(), first, first + field.bytes());
  }
}

Bytes encode_basis(const ChainFieldData& field, const BasisElements& basis) {
  SecretBytes bytes;
  for (const Element& x : basis) append_element(field, x, bytes);
  return {bytes.begin(), bytes.end()};
}

}  // namespace warpside
