// How a modulus p of some number of 32-bit limbs lies in a GPU's memory, for fp_ptx/tensor.cuh. The host
// computes it, in host/devices/cuda/modulus.cpp. Sizes and offsets are in vectors of four limbs.
//
// It begins with the PreparedModulus of the FP64 multiplier, if the field is a Width (common/field.h). The
// rest is for the integer multiplier. After p and 2p comes a table whose row k holds the bytes of
// 2^(8k - 32 limbs) mod p, with a row for each byte of an element. It is stored in the order in which the
// tensor cores read it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "params/modulus.h"

namespace warpside {

struct alignas(16) ModulusHeader {
  const void* table;       // in device memory
  uint32_t minus_inverse;  // -1/p mod 2^32
};

struct ModulusLayout {
  int limbs;

  [[nodiscard]] constexpr int element_size() const { return (limbs + 3) / 4; }

  // With more limbs, the sums of the tensor cores would overflow.
  [[nodiscard]] constexpr bool has_table() const { return limbs <= 64; }

  // Each block copies all that precedes the table to its shared memory.
  [[nodiscard]] constexpr int header() const {
    return (static_cast<int>(sizeof(Modulus)) + 15) / 16 + 2 * limbs + 4;
  }
  [[nodiscard]] constexpr int modulus() const { return header() + 1; }
  [[nodiscard]] constexpr int twice_modulus() const { return modulus() + element_size(); }
  [[nodiscard]] constexpr int table() const { return (twice_modulus() + element_size() + 7) / 8 * 8; }
  [[nodiscard]] constexpr int size() const { return has_table() ? fragment(quarter(), 0) : table(); }

  // One `mma` takes 32 rows of the table, so they fall into this many steps.
  [[nodiscard]] constexpr int steps() const { return (limbs + 7) / 8; }
  // Four threads share a lane's result. Thread q of them gets this many limbs, from limb q * quarter() on.
  [[nodiscard]] constexpr int quarter() const { return element_size(); }

  // The 32 vectors, one for each thread, that give limb `limb` of every quarter in one step.
  [[nodiscard]] constexpr int fragment(int limb, int step) const {
    return table() + 32 * (limb * steps() + step);
  }

  // In bytes from the start. A thread's vector holds two right operands of `mma`, for the low and the high
  // two columns of the limb. In each, thread 4g + t has column g, and rows 4t to 4t + 3 of both halves of the
  // step.
  [[nodiscard]] constexpr int byte_of_table(int row, int column) const {
    const int limb = column / 4;
    const int thread = 4 * (2 * (limb / quarter()) + column % 2) + row % 16 / 4;
    const int word = 2 * (column % 4 / 2) + row % 32 / 16;
    return 16 * (fragment(limb % quarter(), row / 32) + thread) + 4 * word + row % 4;
  }

  // The shared memory through which a warp's lanes pass their operands and results.
  [[nodiscard]] constexpr int exchange_size() const {
    return 32 * (2 * steps() > quarter() ? 2 * steps() : quarter() + 1);
  }

  [[nodiscard]] constexpr size_t shared_bytes(int warps) const {
    return size_t{16} * (table() + (has_table() ? warps * exchange_size() : 0));
  }
};

}  // namespace warpside
