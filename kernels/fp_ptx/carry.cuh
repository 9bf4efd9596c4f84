// PTX instructions that pass the carry flag. They are volatile, which keeps them in order.
//
// A borrow is only ever read by a subtraction, and a carry by an addition: the PTX manual and ptxas
// disagree about what the flag means across the two.
#pragma once

#include <cstdint>

#include "kernels/common/attributes.h"
#include "kernels/fp_ptx/storage.cuh"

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

// An integer in little-endian limbs.
template <int N>
using Words = Registers<uint32_t, N>;

// Limbs [first, first + Count) of a, with zeros beyond its end.
template <int Count, int N>
WARPSIDE_INLINE Words<Count> slice(const Words<N>& a, int first) {
  Words<Count> part;
  WARPSIDE_UNROLL
  for (int j = 0; j < Count; j++) part[j] = first + j < N ? a[first + j] : 0;
  return part;
}

// a += b * 2^(32 at), dropping what overflows a. It leaves the carry in the flag.
template <int N, int M>
WARPSIDE_INLINE void add_to(Words<N>& a, const Words<M>& b, int at = 0) {
  WARPSIDE_UNROLL
  for (int j = 0; j < N; j++) {
    if (j == at) a[j] = add_first(a[j], b[0]);
    if (j > at) a[j] = add_next(a[j], j - at < M ? b[j - at] : 0);
  }
}

// a -= b, modulo 2^(32 N). Returns all ones if that borrowed.
template <int N>
WARPSIDE_INLINE uint32_t subtract_from(Words<N>& a, const Words<N>& b) {
  a[0] = subtract_first(a[0], b[0]);
  WARPSIDE_UNROLL
  for (int j = 1; j < N; j++) a[j] = subtract_next(a[j], b[j]);
  return borrow_mask();
}

}  // namespace warpside::ptx
