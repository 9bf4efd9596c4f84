// Sums of 64-bit limbs with carries. Compilers make poor use of the carry flag, so on x86-64 it is spelled
// out, in instructions that every such processor has.
#pragma once

#include <cstdint>

#include "kernels/common/attributes.h"
#include "kernels/common/ct.h"

// MemorySanitizer reports any secret that enters assembly. valgrind checks it.
#if defined(__x86_64__) && !defined(WARPSIDE_MSAN)
#define WARPSIDE_CARRY_FLAG
#endif

namespace warpside::carry {

__extension__ using Wide = unsigned __int128;

// What a pass over the limbs of a and b makes of them. Its flag is 0 or 1.
enum class Pass : uint8_t {
  kAdd,       // a + b + flag, and the flag becomes the carry
  kSubtract,  // a - b - flag, and the flag becomes the borrow
  kSelect     // b if the flag is set, or else a
};

// Returns the flag. `out` may be an operand.
template <Pass Which, int N>
WARPSIDE_INLINE uint8_t pass(uint64_t* out, const uint64_t* a, const uint64_t* b, uint8_t flag) {
#ifdef WARPSIDE_CARRY_FLAG
  uint64_t limb = flag;
  // clang-format off
#define WARPSIDE_PASS(instruction)                                      \
  asm volatile("negq %[limb]\n"                                         \
               ".set .Loffset, 0\n"                                     \
               ".rept %c[n]\n"                                          \
               "movq .Loffset(%[a]), %[limb]\n"                         \
               instruction " .Loffset(%[b]), %[limb]\n"                 \
               "movq %[limb], .Loffset(%[out])\n"                       \
               ".set .Loffset, .Loffset + 8\n"                          \
               ".endr"                                                  \
               : [limb] "+&r"(limb), "=@ccc"(flag)                      \
               : [out] "r"(out), [a] "r"(a), [b] "r"(b), [n] "n"(N)     \
               : "memory")
  // clang-format on
  if constexpr (Which == Pass::kAdd) WARPSIDE_PASS("adcq");
  if constexpr (Which == Pass::kSubtract) WARPSIDE_PASS("sbbq");
  if constexpr (Which == Pass::kSelect) WARPSIDE_PASS("cmovcq");
#undef WARPSIDE_PASS
#else
  WARPSIDE_UNROLL
  for (int i = 0; i < N; i++) {
    if constexpr (Which == Pass::kSelect) {
      out[i] = ct::select(ct::has_bit<uint64_t>(flag, 0), b[i], a[i]);
    } else {
      const Wide limbs = Which == Pass::kAdd ? Wide{a[i]} + b[i] + flag : Wide{a[i]} - b[i] - flag;
      out[i] = static_cast<uint64_t>(limbs);
      flag = static_cast<uint8_t>(limbs >> 64) & 1;
    }
  }
#endif
  return flag;
}

template <int N>
WARPSIDE_INLINE uint8_t add_limbs(uint64_t* out, const uint64_t* a, const uint64_t* b, uint8_t carry = 0) {
  return pass<Pass::kAdd, N>(out, a, b, carry);
}

template <int N>
WARPSIDE_INLINE uint8_t subtract_limbs(uint64_t* out, const uint64_t* a, const uint64_t* b) {
  return pass<Pass::kSubtract, N>(out, a, b, 0);
}

template <int N>
WARPSIDE_INLINE void select_limbs(uint64_t* out, uint8_t flag, const uint64_t* set, const uint64_t* clear) {
  pass<Pass::kSelect, N>(out, clear, set, flag);
}

// Returns the low limb of a * b + c + high, and replaces `high` by the other.
WARPSIDE_INLINE uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t& high) {
#ifdef WARPSIDE_CARRY_FLAG
  uint64_t above = 0;
  asm("mulq %[b]; addq %%rax, %[c]; adcq $0, %%rdx; addq %[high], %[c]; adcq $0, %%rdx"
      : "+&a"(a), [c] "+&r"(c), "=&d"(above)
      : [b] "r"(b), [high] "r"(high)
      : "cc");
  high = above;
  return c;
#else
  const Wide sum = Wide{a} * b + c + high;
  high = static_cast<uint64_t>(sum >> 64);
  return static_cast<uint64_t>(sum);
#endif
}

}  // namespace warpside::carry
