#include "service/text.h"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string>
#include <utility>

#include "service/exponent_text.h"

namespace warpside {
namespace {

// Comparisons rather than a table, whose address would depend on a secret digit.
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

bool Fields::at_end() {
  while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
  return rest_.empty();
}

bool Fields::skip(char c) {
  if (at_end() || rest_.front() != c) return false;
  rest_.remove_prefix(1);
  return true;
}

bool Fields::keyword(std::string_view expected) {
  Fields after = *this;
  if (at_end()) return false;
  const std::string_view found = after.word("");
  if (found.size() != expected.size() || lower_case(found) != expected) return false;
  *this = after;
  return true;
}

std::string_view Fields::rest() {
  if (at_end()) return {};
  while (is_space(rest_.back())) rest_.remove_suffix(1);
  return std::exchange(rest_, {});
}

std::string_view Fields::word(std::string_view what) {
  if (at_end()) throw BadLine(std::string(what) + " is missing; values are separated by spaces");
  size_t size = 0;
  while (size < rest_.size() && !is_space(rest_[size])) size++;
  const std::string_view word = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return word;
}

SecretBytes Fields::hex(std::string_view what, WipingAllocator<uint8_t> memory) {
  const std::string_view digits = word(what);
  SecretBytes bytes(digits.size() / 2 + 1, memory);
  size_t size = 0;
  if (sodium_hex2bin(bytes.data(), bytes.size(), digits.data(), digits.size(), nullptr, &size, nullptr) !=
      0) {
    throw BadLine(std::string(what) +
                  " is not hex: it needs an even number of the digits 0-9 and a-f, and nothing else");
  }
  bytes.resize(size);
  return bytes;
}

SecretBytes Fields::number(std::string_view what) {
  const std::string_view text = word(what);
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

SecretBytes Fields::exponents() {
  const bool bracketed = skip('[');
  ScannedExponents scanned = scan_exponents(rest_);
  rest_.remove_prefix(scanned.length);
  if (scanned.first_bad > 0) {
    throw BadLine("exponent " + std::to_string(scanned.first_bad) +
                  " is not an integer from -127 to 127; exponents are separated by commas");
  }
  if (bracketed && !skip(']')) throw BadLine("the exponents lack their closing bracket");
  return std::move(scanned.values);
}

void Fields::finish() {
  if (!at_end()) throw BadLine("the line has too many values");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

void append(SecretText& text, std::string_view more) { text.insert(text.end(), more.begin(), more.end()); }

void append_hex(SecretText& text, std::span<const uint8_t> bytes) {
  const size_t start = text.size();
  text.resize(start + 2 * bytes.size() + 1);
  sodium_bin2hex(&text[start], text.size() - start, bytes.data(), bytes.size());
  text.pop_back();
}

void append_exponents(SecretText& text, std::span<const uint8_t> exponents) {
  std::array<char, 4> digits{};
  for (const uint8_t& exponent : exponents) {
    if (&exponent != exponents.data()) append(text, ",");
    const char* end = std::to_chars(digits.begin(), digits.end(), static_cast<int8_t>(exponent)).ptr;
    append(text, {digits.data(), end});
  }
}

}  // namespace warpside
