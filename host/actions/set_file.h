// A set as its file describes it. docs/own-sets.md gives the format, which every later release must read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "params/catalog.h"

namespace warpside {

inline constexpr size_t kLongestSetFile = 1 << 20;

// The steps of a round as groups, and its strategy as in Plan.
struct Strategy {
  std::vector<uint16_t> steps;
  std::vector<uint16_t> depths;

  bool operator==(const Strategy&) const = default;
};

struct SetDescription {
  std::string name;
  std::string compatible_with;
  std::string security;
  int twos = 2;
  std::vector<int> primes;
  std::vector<int> group_sizes;
  std::vector<int> group_bounds;
  Variant variant = Variant::kSigned;
  bool is_derandomized = false;
  KeyFormat key_format = KeyFormat::kInt8;
  CurveFormat curve_format = CurveFormat::kMontgomery;
  double log2_keys = 0;
  std::vector<Strategy> rounds;  // none if the file has no plan

  bool operator==(const SetDescription&) const = default;
};

// Checks all but the prime p itself. `fields` are those that the file may name. The std::runtime_error that
// it throws quotes no more than a word of the text, which may be a key that was given by mistake.
SetDescription parse_set_file(std::string_view text, std::string_view default_name,
                              std::span<const FieldData> fields);

inline void require_of_set(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

}  // namespace warpside
