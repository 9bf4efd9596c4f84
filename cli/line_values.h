// The values that only the command's lines have: scalars and exponent vectors. The readers throw BadLine,
// which never quotes the line.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "service/text.h"

namespace warpside::cli {

// 0x and hex digits, as a little-endian number. Only the count of its digits affects the time. `what` names
// it in an error.
SecretBytes read_number(LineParser& line, std::string_view what);

// Whether the next value is written as such a number.
bool starts_with_0x(LineParser line);

// As scan_exponents reads and gives them, perhaps in square brackets. Only the length of their text and their
// count affect the time.
SecretBytes read_exponents(LineParser& line);
// The same, and there must be `count` of them.
SecretBytes read_vector(LineParser& line, size_t count);
// Takes one signed byte for each.
void append_exponents(SecretText& text, std::span<const uint8_t> exponents);

}  // namespace warpside::cli
