#include "cli/line_values.h"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "cli/exponent_text.h"

namespace warpside::cli {

SecretBytes read_number(LineParser& line, std::string_view what) {
  const std::string_view text = line.word(what);
  SecretText digits(text.size() % 2, '0');
  append(digits, text.substr(std::min<size_t>(2, text.size())));
  SecretBytes bytes(digits.size() / 2);
  if (text.size() < 3 || lower_case(text.substr(0, 2)) != "0x" ||
      sodium_hex2bin(bytes.data(), bytes.size(), digits.data(), digits.size(), nullptr, nullptr, nullptr) !=
          0) {
    throw BadLine(std::string(what) + " must be 0x and then hex digits");
  }
  std::ranges::reverse(bytes);
  return bytes;
}

bool starts_with_0x(LineParser line) {
  if (line.at_end()) return false;
  // The second character comes first: no hex digit is an x, so no branch depends on a secret one.
  const std::string_view text = line.unread();
  return text.size() >= 2 && (text[1] | 0x20) == 'x' && text[0] == '0';
}

SecretBytes read_exponents(LineParser& line) {
  const bool bracketed = line.skip('[');
  ScannedExponents scanned = scan_exponents(line.unread());
  line = LineParser(line.unread().substr(scanned.length));
  if (scanned.first_bad > 0) {
    throw BadLine(
        "exponent " + std::to_string(scanned.first_bad) +
        " is not an integer from -32767 to 32767; exponents are separated either by commas or by spaces");
  }
  if (bracketed && !line.skip(']')) throw BadLine("the exponents lack their closing bracket");
  return std::move(scanned.values);
}

SecretBytes read_vector(LineParser& line, size_t count) {
  SecretBytes values = read_exponents(line);
  const size_t found = values.size() / 2;
  if (found == count) return values;
  // numpy.savetxt gives each number of a flat array its own line.
  if (found == 1)
    throw BadLine("the line has one exponent, and needs all " + std::to_string(count) + " of a vector");
  throw BadLine("the vector has " + std::to_string(found) + " exponents, and needs " + std::to_string(count));
}

void append_exponents(SecretText& text, std::span<const uint8_t> exponents) {
  std::array<char, 4> digits{};
  for (const uint8_t& exponent : exponents) {
    if (&exponent != exponents.data()) append(text, ",");
    const char* end = std::to_chars(digits.begin(), digits.end(), static_cast<int8_t>(exponent)).ptr;
    append(text, {digits.data(), end});
  }
}

}  // namespace warpside::cli
