// Arithmetic on 64-bit limbs with carries. Compilers make poor use of the carry flag, so on x86-64 it
// is spelled out, in instructions that every such processor has.
#pragma once

#include <cstdint>

#include "kernels/common/attributes.h"

// MemorySanitizer reports any secret that enters assembly or these intrinsics. valgrind checks them.
#if defined(__x86_64__) && !defined(WARPSIDE_MSAN)
#define WARPSIDE_CARRY_FLAG
#include <immintrin.h>
#endif

namespace warpside::carry {

__extension__ using Wide = unsigned __int128;

// a + b + carry, and a - b - borrow. Each replaces its last operand, which is 0 or 1.
WARPSIDE_INLINE uint64_t add(uint64_t a, uint64_t b, uint8_t& carry) {
#ifdef WARPSIDE_CARRY_FLAG
  unsigned long long sum = 0;
  carry = _addcarry_u64(carry, a, b, &sum);
#else
  const Wide sum = Wide{a} + b + carry;
  carry = static_cast<uint8_t>(sum >> 64);
#endif
  return static_cast<uint64_t>(sum);
}

WARPSIDE_INLINE uint64_t subtract(uint64_t a, uint64_t b, uint8_t& borrow) {
#ifdef WARPSIDE_CARRY_FLAG
  unsigned long long difference = 0;
  borrow = _subborrow_u64(borrow, a, b, &difference);
#else
  const Wide difference = Wide{a} - b - borrow;
  borrow = static_cast<uint8_t>(difference >> 64) & 1;
#endif
  return static_cast<uint64_t>(difference);
}

// The sum of one column of a product, in three limbs.
class Column {
 public:
  WARPSIDE_INLINE void add_product(uint64_t a, const uint64_t& b) {
#ifdef WARPSIDE_CARRY_FLAG
    asm("mulq %[b]; addq %%rax, %[low]; adcq %%rdx, %[middle]; adcq $0, %[high]"
        : [low] "+&r"(low_), [middle] "+&r"(middle_), [high] "+&r"(high_), "+a"(a)
        : [b] "m"(b)
        : "rdx", "cc");
#else
    const Wide product = Wide{a} * b;
    add_limbs(static_cast<uint64_t>(product), static_cast<uint64_t>(product >> 64));
#endif
  }

  WARPSIDE_INLINE void add_limbs(uint64_t low, uint64_t middle = 0) {
    uint8_t carry = 0;
    low_ = add(low_, low, carry);
    middle_ = add(middle_, middle, carry);
    high_ = add(high_, 0, carry);
  }

  [[nodiscard]] WARPSIDE_INLINE uint64_t low() const { return low_; }

  // Returns the lowest limb, and keeps the rest as the carry into the next column.
  WARPSIDE_INLINE uint64_t next() {
    const uint64_t limb = low_;
    low_ = middle_;
    middle_ = high_;
    high_ = 0;
    return limb;
  }

 private:
  uint64_t low_ = 0;
  uint64_t middle_ = 0;
  uint64_t high_ = 0;
};

}  // namespace warpside::carry
