// Constant-time helpers. Nothing here branches on a value or forms an address from one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/common/attributes.h"
#include "kernels/common/lanes.h"

#ifdef WARPSIDE_MSAN
#include <sanitizer/msan_interface.h>
#endif

namespace warpside::ct {

// Hides from the compiler that `word` can take only two values, so that it cannot branch on them.
// The barrier is on a public zero, which lets taint checkers follow `word` through it. The compiler may use
// one such zero for two barriers, so it is added: two XORs of it would cancel.
template <class Word>
WARPSIDE_INLINE Word barrier(Word word) {
  uint32_t zero = 0;
  asm("" : "+r"(zero));
  return word + broadcast<Word>(zero);
}

// All ones or all zeros in each lane. It does not convert to bool.
template <class Word>
struct Mask {
  Word bits;

  WARPSIDE_INLINE static Mask all() { return {~Word{}}; }
  WARPSIDE_INLINE static Mask none() { return {Word{}}; }

  // 1 where set, 0 elsewhere.
  [[nodiscard]] WARPSIDE_INLINE Word as_bit() const { return bits & 1; }

  WARPSIDE_INLINE friend Mask operator~(Mask a) { return {~a.bits}; }
  WARPSIDE_INLINE friend Mask operator&(Mask a, Mask b) { return {a.bits & b.bits}; }
  WARPSIDE_INLINE friend Mask operator|(Mask a, Mask b) { return {a.bits | b.bits}; }
  WARPSIDE_INLINE friend Mask operator^(Mask a, Mask b) { return {a.bits ^ b.bits}; }
};

template <class Word>
WARPSIDE_INLINE Mask<Word> has_bit(Word word, int position) {
  Word bits = barrier<Word>(Word{} - ((word >> position) & 1));
#ifdef WARPSIDE_MSAN
  // MemorySanitizer follows no carry, and would take the result of every comparison for public.
  if (__msan_test_shadow(&word, sizeof word) >= 0) __msan_poison(&bits, sizeof bits);
#endif
  return {bits};
}

template <class Word>
WARPSIDE_INLINE Mask<Word> is_zero(Word word) {
  return has_bit<Word>(~word & (word - 1), kLaneBits<Word> - 1);
}

template <class Word>
WARPSIDE_INLINE Mask<Word> equal(Word a, Word b) {
  return is_zero<Word>(a ^ b);
}

// Requires the top bits of a and b to be clear.
template <class Word>
WARPSIDE_INLINE Mask<Word> less(Word a, Word b) {
  return has_bit<Word>(a - b, kLaneBits<Word> - 1);
}

template <class Word>
WARPSIDE_INLINE Word select(Mask<Word> mask, Word set, Word clear) {
  const Word bits = barrier(mask.bits);
  return (set & bits) | (clear & ~bits);
}

// Replaces `limbs` by `other` in the lanes where `mask` is all ones.
template <class Word, size_t Count>
WARPSIDE_INLINE void blend(std::array<Word, Count>& limbs, Word mask, const std::array<Word, Count>& other) {
  const Word bits = barrier(mask);
  WARPSIDE_UNROLL
  for (size_t i = 0; i < Count; i++) limbs[i] = (other[i] & bits) | (limbs[i] & ~bits);
}

// Does nothing. The constant-time checks link their own definition, which marks the bytes as
// public, and so examine the same object code that ships.
void declassify_bytes(void* bytes, size_t size);

// States that a value computed from secrets may be known. Every call gives its reason.
template <class Word>
WARPSIDE_INLINE Mask<Word> declassify(Mask<Word> mask) {
#ifdef __CUDA_ARCH__
  auto bits = static_cast<int32_t>(mask.bits);
  asm volatile("{ .reg .b32 declassified; mov.b32 declassified, %0; mov.b32 %0, declassified; }"
               : "+r"(bits));
  mask.bits = static_cast<Word>(bits);
#else
  declassify_bytes(&mask.bits, sizeof mask.bits);
#endif
  return mask;
}

}  // namespace warpside::ct
