// Reads decimal exponents with no branch and no address that depends on their digits, their signs or the
// places of their separators. It reveals how long their text is, how many they are, and which is the first
// bad one.
#pragma once

#include <cstddef>
#include <string_view>

#include "warpside/bytes.h"

namespace warpside::cli {

struct ScannedExponents {
  SecretBytes values;    // two bytes for each, little-endian and signed
  size_t length = 0;     // of their text, with the spaces after it
  size_t first_bad = 0;  // counting from one, or zero if all are integers from -32767 to 32767
};

// Exponents have either commas or spaces between them. Each is an integer, which may be written as a float:
// 130, 130.0 or 1.30e+02. They end at a closing bracket or at a word that is long enough to be a curve, and
// those with commas also at whatever else follows a space.
ScannedExponents scan_exponents(std::string_view text);

// The same values in one signed byte each. One that does not fit becomes -128, which is outside every range.
SecretBytes narrowed(const SecretBytes& values);

}  // namespace warpside::cli
