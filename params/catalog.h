// The fields and parameter sets of this build. tools/embed.py writes them from fields/ and sets/.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "params/plan.h"

namespace warpside {

struct FieldData {
  std::string_view name;
  int bits;
  // Little-endian 32-bit words, as many as an encoded curve has.
  std::span<const uint32_t> modulus;
  std::span<const uint32_t> encoded_one;
  std::span<const uint32_t> encoded_radix;  // the square of that, modulo p
  // For the self-test, from tools/known_answer.py: a curve, and its image under the vector (1, 0, ..., 0,
  // -1).
  std::span<const uint32_t> known_curve;
  std::span<const uint32_t> known_image;
  // For raw actions: every prime is a group of its own, and the caller gives the bounds.
  const Plan* plan;

  [[nodiscard]] size_t bytes() const { return modulus.size_bytes(); }
};

enum class KeyFormat : uint8_t {
  kInt4,  // two signed exponents to a byte, high nibble first
  kInt8,  // one signed exponent to a byte
};

// Both are little-endian.
enum class CurveFormat : uint8_t {
  kMontgomery,  // A * 2^(8 * bytes) mod p
  kPlain,       // A
};

struct SetData {
  std::string_view name;
  std::string_view compatible_with;
  std::string_view security;
  double log2_keys;
  KeyFormat format;
  CurveFormat curve_format;
  const FieldData* field;
  const Plan* plan;
};

struct Catalog {
  std::span<const FieldData> fields;
  std::span<const SetData> sets;
};

// The compile-time side of a catalog's fields, in the same order.
template <class... Fields>
struct FieldList {};

}  // namespace warpside
