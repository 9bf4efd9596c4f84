// Large integers as decimal text, in variable time. The integers are little-endian.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "service/text.h"

namespace warpside::cli {

void append_decimal(SecretText& text, std::span<const uint8_t> integer);

// The coefficient A, in `size` bytes. Throws BadLine.
SecretBytes parse_coefficient(std::string_view word, size_t size);

}  // namespace warpside::cli
