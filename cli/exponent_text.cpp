#include "cli/exponent_text.h"

#include <algorithm>
#include <cstdint>

#include "kernels/common/ct.h"
#include "params/plan.h"

namespace warpside::cli {
namespace {

using Mask = ct::Mask<uint32_t>;

Mask is(uint32_t c, char expected) { return ct::equal<uint32_t>(c, expected); }

Mask is_within(uint32_t c, char first, char last) {
  return ~ct::less<uint32_t>(c, first) & ~ct::less<uint32_t>(last, c);
}

// Every call gives its reason.
uint32_t declassified(uint32_t value) { return ct::declassify(Mask{value}).bits; }

// Writes to every place, and changes one. No valid vector has more places, so what lies beyond is left zero.
void store(SecretBytes& values, uint32_t index, uint32_t value) {
  const uint32_t size = values.size();
  uint8_t* const bytes = values.data();
  for (uint32_t i = 0; i < size; i++) bytes[i] = ct::select<uint32_t>(ct::equal(i, index), value, bytes[i]);
}

}  // namespace

ScannedExponents scan_exponents(std::string_view text) {
  ScannedExponents scanned{SecretBytes(std::min<size_t>(text.size() / 2 + 1, kMaxPrimes))};
  uint32_t index = 0;
  uint32_t magnitude = 0;
  Mask is_negative = Mask::none();
  // Where it is in the current exponent. Exactly one is set.
  Mask before = Mask::all();
  Mask after_sign = Mask::none();
  Mask in_digits = Mask::none();
  Mask after_space = Mask::none();

  for (;; scanned.length++) {
    const uint32_t c = scanned.length < text.size() ? static_cast<uint8_t>(text[scanned.length]) : ']';
    const Mask digit = is_within(c, '0', '9');
    const Mask space = is(c, ' ') | is_within(c, '\t', '\r');
    const Mask sign = is(c, '+') | is(c, '-');
    const Mask has_digits = in_digits | after_space;
    const Mask comma = has_digits & is(c, ',');
    const Mask ends = (in_digits & is(c, ']')) | (after_space & ~space & ~comma);

    const Mask takes_digit = digit & ~after_space;
    magnitude = ct::select<uint32_t>(takes_digit, 10 * magnitude + c - '0', magnitude);
    is_negative = is_negative | (before & is(c, '-'));
    const Mask fits = takes_digit | comma | ends | (before & sign) | (space & ~after_sign);
    // The caller is told of a bad exponent, and nothing is computed with its vector.
    if (declassified((~fits | ct::less<uint32_t>(127, magnitude)).bits) != 0) {
      scanned.first_bad = declassified(index) + 1;
      return scanned;
    }
    // The length of the text is not secret.
    if (declassified(ends.bits) != 0) break;

    store(scanned.values, index, ct::select(is_negative, 0 - magnitude, magnitude));
    index += comma.as_bit();
    magnitude &= ~comma.bits;
    is_negative = is_negative & ~comma;
    after_sign = before & sign;
    after_space = has_digits & space;
    in_digits = takes_digit;
    before = (before & space) | comma;
  }
  scanned.values.resize(declassified(index) + 1);  // Every valid vector of a set has the same count.
  return scanned;
}

}  // namespace warpside::cli
