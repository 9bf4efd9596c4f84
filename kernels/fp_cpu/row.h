// One row of a product of 64-bit limbs, in plain C++ and in the MULX and ADX instructions of x86-64.
//
// A window holds the N limbs of a sum that later rows still add to. add<N>(window, a, b, addend) adds
// a[0..N) * b + addend to it, which never needs more than N + 1 limbs. It returns the lowest of those, and
// the rest become the window.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/fp_cpu/carry.h"

#ifdef WARPSIDE_CARRY_FLAG
#include <cpuid.h>
#endif

namespace warpside::radix64 {

// The longest window that leaves a row enough of x86-64's registers.
inline constexpr int kLargestTile = 8;

// A window of N limbs is the last N of these, so that it can shorten from below.
using Window = std::array<uint64_t, kLargestTile + 1>;

template <int N>
inline constexpr int kStartOfWindow = kLargestTile + 1 - N;

struct PlainRow {
  template <int N>
  WARPSIDE_INLINE static uint64_t add(Window& window, const uint64_t* a, uint64_t b, uint64_t addend) {
    uint64_t* const w = &window[kStartOfWindow<N> - 1];
    WARPSIDE_UNROLL
    for (int i = 0; i < N; i++) w[i] = carry::multiply_add(a[i], b, w[i + 1], addend);
    w[N] = addend;
    return w[0];
  }
};

#ifdef WARPSIDE_CARRY_FLAG

// Tests change it, to cover both kinds of row on one processor.
inline bool uses_adx = [] {
  std::array<unsigned, 4> answer{};
  auto& [eax, ebx, ecx, edx] = answer;
  return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_BMI2) != 0 &&
         (ebx & bit_ADX) != 0;
}();

// ADOX carries through one flag and ADCX through another, so the low and the high halves of the products are
// added in the same pass.
struct AdxRow {
  template <int N>
  WARPSIDE_INLINE static uint64_t add(Window& w, const uint64_t* a, uint64_t b, uint64_t addend) {
    constexpr int kStart = kStartOfWindow<N>;
    w[kStart - 1] = addend;
    uint64_t low = 0;
    // clang-format off
#define WARPSIDE_LIMB(i, below)                               \
    ".if " #i " >= %c[start]\n"                               \
    "adoxq %" #i ", %" #below "\n"                            \
    "mulxq 8 * (" #i " - %c[start])(%[a]), %[low], %" #i "\n" \
    "adcxq %[low], %" #below "\n"                             \
    ".endif\n"
    asm volatile("xorl %k[low], %k[low]\n"  // It clears both flags.
        WARPSIDE_LIMB(1, 0) WARPSIDE_LIMB(2, 1) WARPSIDE_LIMB(3, 2) WARPSIDE_LIMB(4, 3)
        WARPSIDE_LIMB(5, 4) WARPSIDE_LIMB(6, 5) WARPSIDE_LIMB(7, 6) WARPSIDE_LIMB(8, 7)
        "movl $0, %k[low]\n"
        "adoxq %[low], %8\n"
        "adcxq %[low], %8"
        : "+&r"(w[0]), "+&r"(w[1]), "+&r"(w[2]), "+&r"(w[3]), "+&r"(w[4]), "+&r"(w[5]), "+&r"(w[6]),
          "+&r"(w[7]), "+&r"(w[8]), [low] "=&r"(low)
        : [a] "r"(a), "d"(b), [start] "n"(kStart)
        : "cc", "memory");
    // clang-format on
#undef WARPSIDE_LIMB
    return w[kStart - 1];
  }
};

// Calls work(row) with the fastest kind of row that this processor has.
template <class Work>
WARPSIDE_INLINE void with_fastest_row(Work work) {
  uses_adx ? work(AdxRow{}) : work(PlainRow{});
}

#else

inline bool uses_adx = false;

template <class Work>
WARPSIDE_INLINE void with_fastest_row(Work work) {
  work(PlainRow{});
}

#endif

}  // namespace warpside::radix64
