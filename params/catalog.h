// Fields and parameter sets, whether they are built in or loaded from a file.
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
  // For the self-test, if the field's file has them: the image of A = 0 under (1, 0, ..., 0), and the image
  // of that under (1, 0, ..., 0, -1). They come from affine formulas in plain integers.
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
  bool is_loaded = false;
};

struct Catalog {
  std::span<const FieldData> fields;
  std::span<const SetData> sets;
};

}  // namespace warpside
