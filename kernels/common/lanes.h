// A Word holds one unsigned integer for each lane that a thread drives: it is a plain integer on
// the GPU and in portable code, and a vector of eight on AVX-512. Both take the same operators.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/attributes.h"

namespace warpside {

template <class Word>
inline constexpr int kLanes = sizeof(Word) <= 8 ? 1 : sizeof(Word) / 8;

template <class Word>
inline constexpr int kLaneBits = 8 * sizeof(Word) / kLanes<Word>;

template <class Word>
WARPSIDE_INLINE Word broadcast(uint64_t value) {
  if constexpr (kLanes<Word> == 1) {
    return static_cast<Word>(value);
  } else {
    return Word{} + value;
  }
}

// For public values. std::min and std::max take references, which device code cannot bind to constants.
WARPSIDE_INLINE constexpr int smaller(int a, int b) { return a < b ? a : b; }
WARPSIDE_INLINE constexpr int larger(int a, int b) { return a < b ? b : a; }

// Calls body(i) for each i in [first, end). To be unrolled, those must be constants.
template <bool IsUnrolled, class Body>
WARPSIDE_INLINE void for_each_index(int first, int end, Body body) {
  if constexpr (IsUnrolled) {  // NOLINT(bugprone-branch-clone): the pragmas differ.
    WARPSIDE_UNROLL
    for (int i = first; i < end; i++) body(i);
  } else {
    WARPSIDE_ROLLED
    for (int i = first; i < end; i++) body(i);
  }
}

// The items that the lanes of one thread work on.
template <class Word, class Item>
struct Pack {
  std::array<Item*, kLanes<Word>> items;

  // The Word whose lanes are read(item).
  template <class Read>
  [[nodiscard]] WARPSIDE_INLINE Word gather(Read read) const {
    if constexpr (kLanes<Word> == 1) {
      return static_cast<Word>(read(*items[0]));
    } else {
      Word word{};
      for (int lane = 0; lane < kLanes<Word>; lane++) word[lane] = static_cast<uint32_t>(read(*items[lane]));
      return word;
    }
  }

  // Calls write(item, its lane of `word`).
  template <class Write>
  WARPSIDE_INLINE void scatter(Word word, Write write) const {
    if constexpr (kLanes<Word> == 1) {
      write(*items[0], static_cast<uint32_t>(word));
    } else {
      for (int lane = 0; lane < kLanes<Word>; lane++) write(*items[lane], static_cast<uint32_t>(word[lane]));
    }
  }
};

}  // namespace warpside
