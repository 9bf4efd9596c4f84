#include "service/text.h"

#include <sodium.h>

#include <cctype>
#include <string>
#include <utility>

namespace warpside {
namespace {

// Comparisons rather than a table, whose address would depend on a secret digit.
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

bool LineParser::at_end() {
  while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
  return rest_.empty();
}

bool LineParser::skip(char c) {
  if (at_end() || rest_.front() != c) return false;
  rest_.remove_prefix(1);
  return true;
}

bool LineParser::keyword(std::string_view expected) {
  LineParser after = *this;
  if (at_end()) return false;
  const std::string_view found = after.word("");
  if (found.size() != expected.size() || lower_case(found) != expected) return false;
  *this = after;
  return true;
}

std::string_view LineParser::rest() {
  if (at_end()) return {};
  while (is_space(rest_.back())) rest_.remove_suffix(1);
  return std::exchange(rest_, {});
}

std::string_view LineParser::word(std::string_view what) {
  if (at_end()) throw BadLine(std::string(what) + " is missing; values are separated by spaces");
  size_t size = 0;
  while (size < rest_.size() && !is_space(rest_[size])) size++;
  const std::string_view word = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return word;
}

SecretBytes LineParser::hex(std::string_view what, WipingAllocator<uint8_t> memory) {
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

void LineParser::finish() {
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

}  // namespace warpside
