#include "cli/decimal.h"

#include <gmp.h>

#include <algorithm>

namespace warpside::cli {

// GMP's lowest layer works in the caller's buffers, which wipe themselves. Digits are 0 to 9, not text.
using Limbs = SecretVector<mp_limb_t>;

void append_decimal(SecretText& text, std::span<const uint8_t> integer) {
  Limbs limbs(integer.size() / sizeof(mp_limb_t) + 1);
  std::copy(integer.begin(), integer.end(), reinterpret_cast<uint8_t*>(limbs.data()));
  auto used = static_cast<mp_size_t>(limbs.size());
  while (used > 0 && limbs[used - 1] == 0) used--;
  SecretBytes digits(3 * integer.size() + 1);
  digits.resize(used == 0 ? 1 : mpn_get_str(digits.data(), 10, limbs.data(), used));
  const auto first = std::find_if(digits.begin(), digits.end() - 1, [](uint8_t digit) { return digit != 0; });
  std::transform(first, digits.end(), std::back_inserter(text), [](uint8_t digit) { return '0' + digit; });
}

SecretBytes parse_coefficient(std::string_view word, size_t size) {
  SecretBytes digits;
  for (const char c : word) {
    if (c < '0' || c > '9') throw BadLine("A is not a decimal integer from 0 to p - 1");
    digits.push_back(c - '0');
  }
  Limbs limbs(size + digits.size());
  const mp_size_t used = mpn_set_str(limbs.data(), digits.data(), digits.size(), 10);
  const auto* bytes = reinterpret_cast<const uint8_t*>(limbs.data());
  const auto* end = bytes + std::max(size, used * sizeof(mp_limb_t));
  if (std::any_of(bytes + size, end, [](uint8_t byte) { return byte != 0; }))
    throw BadLine("A is not below p");
  return {bytes, bytes + size};
}

}  // namespace warpside::cli
