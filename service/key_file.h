// The file of a held key. docs/operations.md gives the format, which every later release must read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "service/text.h"
#include "warpside/sets.h"

namespace warpside {

// Each function throws std::runtime_error, which gives a line's number and never its text.
struct KeyFile {
  static constexpr size_t kLongest = 1 << 20;

  std::string set;
  SecretBytes private_key;
  std::vector<std::string> allowed{};  // identities
  bool is_hashed_only = false;
  bool ends_within_identity = false;  // Its last line has no end, so that name may be only the start of one.
  SecretBytes prime_digest{};         // Only keys of sets that are not built in need one.

  // Whether the set exists, and the key belongs to it, is for an engine to say.
  static KeyFile parse(std::string_view text, WipingAllocator<uint8_t> memory = {});

  // Records the set's prime, unless it is built in: its name then stands for one prime for ever.
  void bind_to(const SetInfo& info);
  // Refuses a key that may have been made for another prime of the same name.
  void check_prime(const SetInfo& info) const;

  [[nodiscard]] SecretText text() const;
};

// These change the `allow` lines of a valid file, and keep all its other bytes.
SecretText with_allowed(std::string_view text, const std::vector<std::string>& identities);
SecretText without_allowed(std::string_view text, const std::vector<std::string>& identities);

}  // namespace warpside
