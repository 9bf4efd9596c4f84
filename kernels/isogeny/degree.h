// A prime that each lane picks in secret from a few public candidates.
#pragma once

#include <cstdint>

#include "kernels/common/ct.h"
#include "params/plan.h"

namespace warpside {

// The bits of a secret that is one of several public values. A bit on which they all agree is
// public, so code may branch on it; with a single candidate, every bit is.
template <class Word>
struct PickedBits {
  Word value{};
  uint32_t set_in_some = 0;
  uint32_t clear_in_some = 0;

  // Adds a candidate, of which only the bits in `used` matter.
  WARPSIDE_INLINE void offer(ct::Mask<Word> picked, uint32_t candidate, uint32_t used) {
    value |= picked.bits & broadcast<Word>(candidate);
    set_in_some |= candidate & used;
    clear_in_some |= ~candidate & used;
  }

  [[nodiscard]] WARPSIDE_INLINE bool may_be_set(int bit) const { return ((set_in_some >> bit) & 1) != 0; }
  [[nodiscard]] WARPSIDE_INLINE bool may_be_clear(int bit) const { return ((clear_in_some >> bit) & 1) != 0; }
  [[nodiscard]] WARPSIDE_INLINE ct::Mask<Word> is_set(int bit) const { return ct::has_bit(value, bit); }
};

template <class Word>
struct Degree {
  PickedBits<Word> degree;
  PickedBits<Word> chain;
  Word chain_length{};

  // Public: these range over the candidates.
  int smallest;
  int largest;
  int shortest_chain;
  int longest_chain;

  // candidates[index], of `count` ascending primes.
  WARPSIDE_OUTLINE Degree(const Prime* candidates, int count, Word index)
      : smallest(candidates[0].degree),
        largest(candidates[count - 1].degree),
        shortest_chain(candidates[0].chain_length),
        longest_chain(candidates[0].chain_length) {
    for (int i = 0; i < count; i++) {
      const Prime& prime = candidates[i];
      const auto picked = ct::equal(index, broadcast<Word>(i));
      degree.offer(picked, prime.degree, ~0U);
      chain.offer(picked, prime.chain, (1U << prime.chain_length) - 1);
      chain_length |= picked.bits & broadcast<Word>(prime.chain_length);
      shortest_chain = smaller(shortest_chain, prime.chain_length);
      longest_chain = larger(longest_chain, prime.chain_length);
    }
  }

  WARPSIDE_INLINE explicit Degree(const Prime& prime) : Degree(&prime, 1, Word{}) {}

  // A public degree of any size, without an addition chain.
  WARPSIDE_INLINE explicit Degree(int known)
      : smallest(known), largest(known), shortest_chain(0), longest_chain(0) {
    degree.offer(ct::Mask<Word>::all(), known, ~0U);
  }
};

}  // namespace warpside
