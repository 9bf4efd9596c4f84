// Curves as bytes. All of it takes constant time, and reveals no more than whether the input is well formed.
#pragma once

#include <cstdint>
#include <span>

#include "params/catalog.h"
#include "warpside/status.h"

namespace warpside {

// Checks the length, and that the little-endian value is below p.
Status check_encoding(const FieldData& field, std::span<const uint8_t> curve);

// The rest require that check to have passed, and work in place.

// The kernels read and write kMontgomery.
void change_format(const FieldData& field, CurveFormat from, CurveFormat to, std::span<uint8_t> curve);

// The quadratic twist has the coefficient -A, in either format.
void twist(const FieldData& field, std::span<uint8_t> curve);

}  // namespace warpside
