// Integers on limbs of 50 bits, one limb at a time: the constants of fp_cpu/ifma_lone.h, and its exact
// reduction.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/ct.h"
#include "kernels/common/radix.h"

namespace warpside::fp50 {

// Not uint64_t, so that the linker cannot hand the portable back end a helper compiled for AVX-512.
using Word = unsigned long long;

inline constexpr int kLimbBits = 50;
inline constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;

// Integer has Count limbs, and then zeros.
template <class Integer, int Count>
class Limbwise {
 public:
  WARPSIDE_INLINE constexpr explicit Limbwise(const Modulus& p)
      : modulus_(modulus_limbs<kLimbBits, Count>(p)), minus_inverse_(minus_inverse_of(modulus_[0])) {}

  // (x + qp) / 2^50, for the q below 2^50 that makes it whole. The limbs of x need not be carried.
  [[nodiscard]] WARPSIDE_INLINE constexpr Integer divided_by_radix(const Integer& x) const {
    __extension__ using Wide = unsigned __int128;
    const uint64_t q = x[0] * minus_inverse_ & kLimbMask;
    Integer quotient{};
    Wide sum = 0;
    for (int i = 0; i < Count; i++) {
      sum += x[i] + Wide{q} * modulus_[i];
      if (i > 0) quotient[i - 1] = sum & kLimbMask;
      sum >>= kLimbBits;
    }
    quotient[Count - 1] = sum;
    return quotient;
  }

  // If x is below p, the top bit of the last limb is set.
  [[nodiscard]] WARPSIDE_INLINE constexpr Integer minus_modulus(Integer x) const {
    for (int i = 0; i < Count; i++) x[i] -= modulus_[i];
    return carried(x);
  }

  template <size_t Words>
  static constexpr Integer from_words(const std::array<uint32_t, Words>& words) {
    Integer x{};
    for (int i = 0; i < Count; i++) x[i] = limb_of<uint64_t, kLimbBits, 32>(words, i);
    return x;
  }

  // Entry i is congruent to 2^(50 (i - Count)), and is at most p.
  [[nodiscard]] constexpr std::array<Integer, Count> weights_over_r() const {
    std::array<Integer, Count> weights{};
    Integer x{};
    x[0] = 1;
    for (int i = Count - 1; i >= 0; i--) weights[i] = x = divided_by_radix(x);
    return weights;
  }

  // A multiple of p whose last limb is from `top` to 2 top + 16, and whose others are from `least` to
  // least + 2^50. Requires least <= 2^52.
  [[nodiscard]] constexpr Integer multiple_with_large_limbs(uint64_t least, uint64_t top) const {
    Integer x{};
    for (int i = 0; i < Count; i++) x[i] = modulus_[i];
    while (x[Count - 1] < top + 8) x = doubled(x);
    for (int i = 0; i + 1 < Count; i++) {
      for (; static_cast<int64_t>(x[i] - least) < 0; x[i + 1]--) x[i] += kLimbMask + 1;
    }
    return x;
  }

 private:
  // Limbs are signed.
  WARPSIDE_INLINE static constexpr Integer carried(Integer x) {
    for (int i = 0; i + 1 < Count; i++) {
      x[i + 1] += static_cast<int64_t>(x[i]) >> kLimbBits;
      x[i] &= kLimbMask;
    }
    return x;
  }

  static constexpr Integer doubled(Integer x) {
    for (int i = 0; i < Count; i++) x[i] *= 2;
    return carried(x);
  }

  std::array<uint64_t, Count> modulus_;
  uint64_t minus_inverse_;
};

}  // namespace warpside::fp50
