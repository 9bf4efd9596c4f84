// A modulus in a GPU's memory, with the table by which the tensor cores reduce.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/devices/cuda/runtime.h"
#include "kernels/fp_ptx/modulus_layout.h"

namespace warpside {

// The words that the layout describes, but for the table's address. Requires an odd modulus, in little-endian
// words, whose double fits the layout's limbs.
std::vector<uint32_t> lay_out_modulus(std::span<const uint32_t> modulus, ModulusLayout layout);

// Copies those words to the current device.
cuda::DeviceArray<uint32_t> upload_modulus(std::vector<uint32_t> words, ModulusLayout layout,
                                           const cuda::Stream& stream);

}  // namespace warpside
