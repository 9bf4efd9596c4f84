// Montgomery's reduction on the tensor cores, for a modulus p of N limbs that the host has uploaded.
//
// The low half of a product is the sum of its bytes t_k times 2^(8k). So that half, divided by 2^(32N), is
// congruent to the sum of t_k times row k of a table of constants. The lanes of a warp share the table, which
// makes their 32 sums one product of matrices. It leaves a number a little above p, and one ordinary row of
// Montgomery's reduction brings that down.
//
// All 32 lanes must take part in every call. No address depends on a value.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/lanes.h"
#include "kernels/fp_ptx/modulus_layout.h"
#include "kernels/fp_ptx/product.cuh"
#include "kernels/fp_ptx/warp.cuh"

namespace warpside::ptx {

// A block's shared memory holds the start of the uploaded modulus, and then an exchange for each warp.
template <int N>
class TensorReduction {
 public:
  static constexpr ModulusLayout kLayout{N};

  // Every thread of a warp that has reduced anything calls this last, since the exchange holds secrets.
  WARPSIDE_INLINE static void wipe() {
    __syncwarp();
    for (int i = lane(); i < kExchange; i += 32) exchange()[i] = {};
  }

  // Times * p, for Times = 1 or 2.
  template <int Times>
  WARPSIDE_INLINE static Words<N> multiple() {
    constexpr int kFirst = Times == 1 ? kLayout.modulus() : kLayout.twice_modulus();
    return *reinterpret_cast<const Words<N>*>(shared_vectors + kFirst);
  }

  // t / 2^(32 (N + 1)) mod p. If t < 2^15 p 2^(32 N), the result is below (1 + 2^-15) p.
  template <int Size>
  WARPSIDE_INLINE static Words<N> reduce(const Words<Size>& t) {
    RowSum<N + 1> sum = fold(slice<N>(t, 0));
    add_to(sum.even, slice<N + 1>(t, N));
    sum.add_row(0, multiple<1>(), sum.even[0] * header().minus_inverse);
    return slice<N>(sum.total(), 1);
  }

  // The sum of byte k of `low` times row k of the table. It is below 1020 N p, and so below 2^16 p.
  WARPSIDE_INLINE static RowSum<N + 1> fold(const Words<N>& low) {
    const Operands operands = share(low);
    // This thread's quarter of the results of lanes g, g + 8, g + 16 and g + 24, where it is thread 4g + q.
    std::array<uint32_t, 4> carries{};
    auto* const limbs = reinterpret_cast<uint32_t*>(exchange()) + lane();
    const uint4* table = static_cast<const uint4*>(header().table) + lane();
    asm("" : "+l"(table));  // Otherwise nvcc computes each address from scratch, with a wide multiply.
    WARPSIDE_ROLLED
    for (int first = 0; first < kQuarter; first += kRun) {
      std::array<Digits, kRun> digits;
      WARPSIDE_UNROLL
      for (int i = 0; i < kRun; i++) digits[i] = digits_of_limb(operands, table + 32 * kSteps * (first + i));
      WARPSIDE_UNROLL
      for (int row = 0; row < 4; row++) {
        uint32_t* const out = limbs + 32 * (4 * first + row);
        out[0] = add_first(digits[0][row].low + carries[row], __funnelshift_l(0, digits[0][row].high, 16));
        WARPSIDE_UNROLL
        for (int i = 1; i < kRun; i++)
          out[32 * 4 * i] =
              add_next(digits[i][row].low, __funnelshift_l(digits[i - 1][row].high, digits[i][row].high, 16));
        carries[row] = add_last(digits[kRun - 1][row].high >> 16, 0);
      }
    }
    WARPSIDE_UNROLL
    for (int row = 0; row < 4; row++) limbs[32 * (4 * kQuarter + row)] = carries[row];
    return collect();
  }

 private:
  static constexpr int kTable = kLayout.table();
  static constexpr int kSteps = kLayout.steps();
  static constexpr int kQuarter = kLayout.quarter();
  static constexpr int kExchange = kLayout.exchange_size();
  // The limbs of a quarter that one carry chain puts together, in one pass of the loop.
  static constexpr int kRun = kQuarter % 4 == 0 ? 4 : kQuarter;
  static_assert(N % 2 == 0 && kLayout.has_table());
  static_assert(uint64_t{4} * N * 255 * 255 * 257 + (1 << 17) < uint64_t{1} << 32,
                "two columns of bytes and a carry must fit a word");

  // The left operand of `mma`, as one thread holds it: 32 bytes of 16 lanes, by step and by half of the warp.
  using Fragment = std::array<uint32_t, 4>;
  using Operands = std::array<std::array<Fragment, 2>, kSteps>;

  // A limb of each of four lanes before any carry, as low + 2^16 high.
  struct Digit {
    uint32_t low;
    uint32_t high;
  };
  using Digits = std::array<Digit, 4>;

  WARPSIDE_INLINE static const ModulusHeader& header() {
    return *reinterpret_cast<const ModulusHeader*>(shared_vectors + kLayout.header());
  }

  // Vector 32 i + l of it belongs to lane l, so that no two threads of an access meet in a bank.
  WARPSIDE_INLINE static uint4* exchange() { return shared_vectors + kTable + threadIdx.x / 32 * kExchange; }

  WARPSIDE_INLINE static Operands share(const Words<N>& low) {
    __syncwarp();
    WARPSIDE_UNROLL
    for (int i = 0; i < 2 * kSteps; i++) {
      const Words<4> part = slice<4>(low, 4 * i);
      exchange()[32 * i + lane()] = {part[0], part[1], part[2], part[3]};
    }
    __syncwarp();
    // Each thread names a row of 16 bytes: the first 16 threads those that begin a step, and the rest the
    // next.
    const auto rows =
        static_cast<uint32_t>(__cvta_generic_to_shared(exchange() + lane() / 16 * 32 + lane() % 16));
    Operands operands;
    WARPSIDE_UNROLL
    for (int i = 0; i < 2 * kSteps; i++) {
      Fragment& a = operands[i / 2][i % 2];
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                   : "r"(rows + 16 * (64 * (i / 2) + 16 * (i % 2)))
                   : "memory");
    }
    __syncwarp();
    return operands;
  }

  // sums += a * b, on bytes, for 16 lanes and 8 columns. A thread gets two columns of each of two lanes.
  WARPSIDE_INLINE static void multiply_bytes(Fragment& sums, const Fragment& a, uint32_t b0, uint32_t b1) {
    asm volatile(
        "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
  }

  WARPSIDE_INLINE static Digits digits_of_limb(const Operands& operands, const uint4* fragments) {
    std::array<std::array<Fragment, 2>, 2> columns{};  // by half of the warp, and by digit
    WARPSIDE_UNROLL
    for (int step = 0; step < kSteps; step++) {
      const uint4 b = __ldg(fragments + 32 * step);
      WARPSIDE_UNROLL
      for (int half = 0; half < 2; half++) {
        multiply_bytes(columns[half][0], operands[step][half], b.x, b.y);
        multiply_bytes(columns[half][1], operands[step][half], b.z, b.w);
      }
    }
    // A column is below 2^24, so this rotation is a shift. ptxas would give a shift to the multiplier's pipe.
    const auto join = [](const Fragment& sums, int first) {
      return sums[first] + __funnelshift_l(sums[first + 1], sums[first + 1], 8);
    };
    Digits digits;
    WARPSIDE_UNROLL
    for (int row = 0; row < 4; row++)
      digits[row] = {join(columns[row / 2][0], 2 * (row % 2)), join(columns[row / 2][1], 2 * (row % 2))};
    return digits;
  }

  // Vector i of this lane now holds limb i of each of its quarters, and the last one holds their carries.
  WARPSIDE_INLINE static RowSum<N + 1> collect() {
    __syncwarp();
    RowSum<N + 1> sum;
    WARPSIDE_UNROLL
    for (int limb = 0; limb <= kQuarter; limb++) {
      const uint4 vector = exchange()[32 * limb + lane()];
      const std::array<uint32_t, 4> by_quarter{vector.x, vector.y, vector.z, vector.w};
      WARPSIDE_UNROLL
      for (int q = 0; q < 4; q++) {
        if (q * kQuarter + limb <= N)
          (limb < kQuarter ? sum.even : sum.odd)[q * kQuarter + limb] = by_quarter[q];
      }
    }
    return sum;
  }
};

}  // namespace warpside::ptx
