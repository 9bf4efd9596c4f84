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

// Integers from -127 to 127 between commas, perhaps in square brackets. Only the length of their text and
// their count affect the time.
SecretBytes read_exponents(LineParser& line);
void append_exponents(SecretText& text, std::span<const uint8_t> exponents);

}  // namespace warpside::cli
