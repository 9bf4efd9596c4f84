// Reads decimal exponents with no branch and no address that depends on their digits, their signs or the
// places of their commas. It reveals how long their text is, how many they are, and which is the first bad
// one.
#pragma once

#include <cstddef>
#include <string_view>

#include "warpside/bytes.h"

namespace warpside::cli {

struct ScannedExponents {
  SecretBytes values;    // one signed byte for each
  size_t length = 0;     // of their text, with the spaces after it
  size_t first_bad = 0;  // counting from one, or zero if all are integers from -127 to 127
};

// Reads up to a closing bracket, or to anything but a comma that follows an exponent after a space.
ScannedExponents scan_exponents(std::string_view text);

}  // namespace warpside::cli
