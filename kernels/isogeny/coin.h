// The coin of CTIDH (Banegas, Bernstein, Campos, Chou, Lange, Meyer, Smith and Sotakova, 2021).
#pragma once

#include "kernels/isogeny/chacha.h"
#include "kernels/isogeny/degree.h"

namespace warpside {

// A random point has a kernel of degree l with probability 1 - 1/l, which would reveal a secret l.
// The coin keeps that kernel with probability (1 - 1/m) / (1 - 1/l), within 2^-128, where m is the
// smallest candidate: every candidate then succeeds as often as m does. Requires l < 2^12, unless it
// is the only candidate.
template <class Word>
WARPSIDE_OUTLINE ct::Mask<Word> coin_keeps(const Degree<Word>& l, ChaCha<Word>& random) {
  if (l.smallest == l.largest) return ct::Mask<Word>::all();
  const Word m = broadcast<Word>(l.smallest);
  const Word numerator = (m - 1) * l.degree.value;
  const Word denominator = m * (l.degree.value - 1);

  // The integer part of denominator * r, for a random fraction r of 16 bytes.
  const auto block = random.next();
  Word scaled{};
  for (const Word word : block) scaled = (scaled + (word & 0xff) * denominator) >> 8;
  return ct::less(scaled, numerator);
}

}  // namespace warpside
