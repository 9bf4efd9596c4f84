// PTX instructions that pass the carry flag. They are volatile, which keeps them in order.
//
// A borrow is only ever read by a subtraction, and a carry by an addition: the PTX manual and ptxas
// disagree about what the flag means across the two.
#pragma once

#include <cstdint>

#include "kernels/common/attributes.h"

namespace warpside::ptx {

WARPSIDE_INLINE uint32_t add_first(uint32_t a, uint32_t b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

WARPSIDE_INLINE uint32_t add_next(uint32_t a, uint32_t b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

WARPSIDE_INLINE uint32_t add_last(uint32_t a, uint32_t b) {
  asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

WARPSIDE_INLINE uint32_t subtract_first(uint32_t a, uint32_t b) {
  asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

WARPSIDE_INLINE uint32_t subtract_next(uint32_t a, uint32_t b) {
  asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

// All ones if the last subtraction borrowed.
WARPSIDE_INLINE uint32_t borrow_mask() {
  uint32_t mask = 0;
  asm volatile("subc.u32 %0, 0, 0;" : "=r"(mask));
  return mask;
}

// (high : low) += a * b. ptxas fuses each of these pairs into one IMAD.WIDE.
WARPSIDE_INLINE void multiply_add_first(uint32_t& low, uint32_t& high, uint32_t a, uint32_t b) {
  asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
               : "+r"(low), "+r"(high)
               : "r"(a), "r"(b));
}

WARPSIDE_INLINE void multiply_add_next(uint32_t& low, uint32_t& high, uint32_t a, uint32_t b) {
  asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
               : "+r"(low), "+r"(high)
               : "r"(a), "r"(b));
}

}  // namespace warpside::ptx
