// The ChaCha20 block function (RFC 8439) in lanes, as each job's secret random stream.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/attributes.h"
#include "kernels/common/field.h"
#include "kernels/common/lanes.h"

namespace warpside {

// Every value is a 32-bit word, whatever the width of a lane. The nonce is zero: a key serves one job.
template <class Word>
struct ChaCha {
  using Block = std::array<Word, 16>;

  std::array<Word, 8> key;
  Word counter;

  WARPSIDE_OUTLINE Block next() {
    Block input{broadcast<Word>(0x61707865), broadcast<Word>(0x3320646e), broadcast<Word>(0x79622d32),
                broadcast<Word>(0x6b206574)};
    for (int i = 0; i < 8; i++) input[4 + i] = key[i];
    input[12] = counter;
    counter += 1;

    Block x = input;
    WARPSIDE_ROLLED
    for (int round = 0; round < 10; round++) {
      WARPSIDE_UNROLL
      for (int i = 0; i < 4; i++) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
      WARPSIDE_UNROLL
      for (int i = 0; i < 4; i++)
        quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
    }
    for (int i = 0; i < 16; i++) x[i] = (x[i] + input[i]) & kWordMask;
    return x;
  }

 private:
  static constexpr uint32_t kWordMask = 0xffffffff;

  WARPSIDE_INLINE static void mix(Word& a, Word b, Word& c, int rotation) {
    a = (a + b) & kWordMask;
    c ^= a;
    c = ((c << rotation) | (c >> (32 - rotation))) & kWordMask;
  }

  WARPSIDE_INLINE static void quarter_round(Word& a, Word& b, Word& c, Word& d) {
    mix(a, b, d, 16);
    mix(c, d, b, 12);
    mix(a, b, d, 8);
    mix(c, d, b, 7);
  }
};

// An element drawn uniformly from a fixed subset of more than half of F_p.
template <class F>
WARPSIDE_OUTLINE F random_element(ChaCha<typename F::Word>& random) {
  const int bits = modulus_of<typename F::Field>().bits - 1;
  typename F::Integer n{};
  for (int first = 0; 32 * first < bits; first += 16) {
    const auto block = random.next();
    for (int i = 0; i < 16 && 32 * (first + i) < bits; i++) {
      n[first + i] = block[i] >> larger(0, 32 * (first + i + 1) - bits);
    }
  }
  return F::from_representative(n);
}

}  // namespace warpside
