// The text forms of keys, curves and vectors. A complaint never quotes its input, which may be secret.
#pragma once

#include <span>
#include <stdexcept>
#include <string_view>

#include "warpside/bytes.h"

namespace warpside::cli {

using SecretText = SecretVector<char>;

// A line that cannot be read. It fails alone.
struct BadLine : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Reads the values of one line from left to right. Each call throws BadLine.
class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(line) {}

  [[nodiscard]] bool at_end();
  // The next run of characters that are not spaces. `what` names it in a complaint.
  std::string_view word(std::string_view what);
  // In either case. Decoding takes constant time.
  SecretBytes hex(std::string_view what);
  Bytes public_hex(std::string_view what);
  // Integers from -127 to 127 between commas, perhaps in square brackets.
  SecretBytes exponents();
  // Requires that nothing is left.
  void finish();

 private:
  bool skip(char c);

  std::string_view rest_;
};

void append(SecretText& text, std::string_view more);
void append_hex(SecretText& text, std::span<const uint8_t> bytes);
void append_exponents(SecretText& text, std::span<const uint8_t> exponents);

}  // namespace warpside::cli
