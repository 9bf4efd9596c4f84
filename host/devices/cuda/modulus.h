// A modulus in a GPU's memory, with the table by which the tensor cores reduce.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "host/devices/cuda/runtime.h"
#include "kernels/common/field.h"
#include "kernels/fp_ptx/modulus_layout.h"

namespace warpside {

// The words that the layout describes, but for the PreparedModulus and the table's address. Requires an odd
// modulus, in little-endian words, whose double fits the layout's limbs.
std::vector<uint32_t> lay_out_modulus(std::span<const uint32_t> modulus, ModulusLayout layout);

// With the PreparedModulus, for the FP64 multiplier B of a Width.
template <class B>
std::vector<uint32_t> lay_out_for_width(const Modulus& p) {
  constexpr ModulusLayout kLayout{B::Field::kWords};
  const PreparedModulus<typename B::Constants> prepared(p);
  static_assert(sizeof prepared <= size_t{16} * kLayout.header());
  std::vector<uint32_t> words = lay_out_modulus(p.words, kLayout);
  std::memcpy(words.data(), &prepared, sizeof prepared);
  return words;
}

// Copies those words to the current device.
cuda::DeviceArray<uint32_t> upload_modulus(std::vector<uint32_t> words, ModulusLayout layout,
                                           const cuda::Stream& stream);

}  // namespace warpside
