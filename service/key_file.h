// The file of a held key. docs/operations.md gives the format, which every later release must read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "service/text.h"

namespace warpside {

struct KeyFile {
  static constexpr size_t kLongest = 1 << 20;

  std::string set;
  SecretBytes private_key;
  std::vector<std::string> allowed;  // identities

  // Throws std::runtime_error, which gives the line's number and never its text.
  static KeyFile parse(std::string_view text);

  // Throws std::runtime_error unless the set exists and the key is in its key space.
  void check() const;
  [[nodiscard]] SecretText text() const;
};

}  // namespace warpside
