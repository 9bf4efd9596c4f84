#include "cli/exponent_text.h"

#include <algorithm>
#include <cstdint>

#include "kernels/common/ct.h"
#include "params/plan.h"
#include "warpside/request.h"

namespace warpside::cli {
namespace {

using Mask = ct::Mask<uint32_t>;

// Half of the shortest curve, and over twice the 25 characters that numpy.savetxt gives a number.
constexpr uint32_t kLongWord = 64;

Mask is(uint32_t c, char expected) { return ct::equal<uint32_t>(c, expected); }

Mask is_within(uint32_t c, char first, char last) {
  return ~ct::less<uint32_t>(c, first) & ~ct::less<uint32_t>(last, c);
}

Mask is_space(uint32_t c) { return is(c, ' ') | is_within(c, '\t', '\r'); }

// Every call gives its reason.
uint32_t declassified(uint32_t value) { return ct::declassify(Mask{value}).bits; }

// A curve may have only decimal digits, so its length alone tells it from an exponent.
std::string_view before_long_word(std::string_view text) {
  uint32_t run = 0;
  for (size_t i = 0; i < text.size(); i++) {
    const uint32_t c = static_cast<uint8_t>(text[i]);
    run = (run + 1) & ~(is_space(c) | is(c, ',') | is(c, ']')).bits;
    // This gives the length of the exponents' text, which is not secret.
    if (declassified(ct::equal(run, kLongWord).bits) != 0) return text.substr(0, i + 1 - kLongWord);
  }
  return text;
}

// Where `wanted` is set, appends the digit c. A number that is too large stays just too large.
uint32_t with_digit(Mask wanted, uint32_t number, uint32_t c) {
  const uint32_t longer = ct::select<uint32_t>(wanted, 10 * number + c - '0', number);
  return ct::select(ct::less(kMaxExponent, longer), kMaxExponent + 1, longer);
}

// One number, as far as it has been read: significand * 10^(zeros - decimals + power).
class Number {
 public:
  // Whether it could end here.
  [[nodiscard]] Mask is_complete() const { return in_integer_ | in_fraction_ | in_power_; }

  // It is over kMaxExponent if the number is no integer.
  [[nodiscard]] uint32_t magnitude() const {
    const uint32_t shift = zeros_ - decimals_ + ct::select(power_is_negative_, 0 - power_, power_);
    // The significand does not end in 0, so no division by 10 leaves an integer.
    const Mask is_fraction = ct::has_bit(shift, 31);
    uint32_t value = significand_;
    // Without the barrier, GCC counts this loop by i - shift, and so branches on a value made from a secret.
    for (uint32_t i = 0; i < 5; i++)
      value = with_digit(is_fraction | ct::less(ct::barrier(i), shift), value, '0');
    return value;
  }

  [[nodiscard]] uint32_t value() const {
    const uint32_t size = magnitude();
    return ct::select(is_negative_, 0 - size, size);
  }

  // Returns whether c belongs to the number. Any other character clears it. `starts` is set where c is to be
  // the first, and requires it to be clear.
  Mask take(uint32_t c, Mask starts) {
    const Mask digit = is_within(c, '0', '9');
    const Mask minus = is(c, '-');
    const Mask sign = minus | is(c, '+');
    const Mask integer_digit = digit & (starts | after_sign_ | in_integer_);
    const Mask decimal = digit & in_fraction_;
    const Mask power_digit = digit & (after_e_ | after_power_sign_ | in_power_);

    digits_ = with_digit(integer_digit | decimal, digits_, c);
    const Mask is_significant = (integer_digit | decimal) & ~is(c, '0');
    significand_ = ct::select(is_significant, digits_, significand_);
    zeros_ = (zeros_ + (integer_digit | decimal).as_bit()) & ~is_significant.bits;
    decimals_ += decimal.as_bit();
    power_ = with_digit(power_digit, power_, c);
    is_negative_ = is_negative_ | (starts & minus);
    power_is_negative_ = power_is_negative_ | (after_e_ & minus);

    after_sign_ = starts & sign;
    after_power_sign_ = after_e_ & sign;
    after_e_ = (in_integer_ | in_fraction_) & (is(c, 'e') | is(c, 'E'));
    in_fraction_ = decimal | (in_integer_ & is(c, '.'));
    in_integer_ = integer_digit;
    in_power_ = power_digit;

    const Mask belongs = is_complete() | after_sign_ | after_e_ | after_power_sign_;
    for (uint32_t* part : {&digits_, &significand_, &zeros_, &decimals_, &power_, &is_negative_.bits,
                           &power_is_negative_.bits})
      *part &= belongs.bits;
    return belongs;
  }

 private:
  uint32_t digits_ = 0;       // all those before the e
  uint32_t significand_ = 0;  // the same without the zeros at their end
  uint32_t zeros_ = 0;
  uint32_t decimals_ = 0;
  uint32_t power_ = 0;
  Mask is_negative_ = Mask::none();
  Mask power_is_negative_ = Mask::none();
  // What the last character was. At most one is set.
  Mask after_sign_ = Mask::none();
  Mask in_integer_ = Mask::none();
  Mask in_fraction_ = Mask::none();
  Mask after_e_ = Mask::none();
  Mask after_power_sign_ = Mask::none();
  Mask in_power_ = Mask::none();
};

// Writes to every place, and sets bits in one. No valid vector has more places, so what lies beyond is left
// zero.
void store(SecretVector<uint32_t>& values, uint32_t index, uint32_t value) {
  const uint32_t size = values.size();
  uint32_t* const places = values.data();
  for (uint32_t i = 0; i < size; i++) places[i] |= ct::equal(i, index).bits & value;
}

}  // namespace

ScannedExponents scan_exponents(std::string_view text) {
  text = before_long_word(text);
  ScannedExponents scanned;
  SecretVector<uint32_t> values(std::min<size_t>(text.size() / 2 + 1, kMaxPrimes));
  uint32_t count = 0;
  Number number;
  // Between numbers, one of these is set: whether one must follow, or one has just ended.
  Mask before_number = Mask::all();
  Mask after_number = Mask::none();
  // The first separator sets one of these.
  Mask has_commas = Mask::none();
  Mask has_spaces = Mask::none();

  for (;; scanned.length++) {
    const uint32_t c = scanned.length < text.size() ? static_cast<uint8_t>(text[scanned.length]) : ']';
    const Mask space = is_space(c);
    const Mask separates = space | is(c, ',') | is(c, ']');
    const Mask finishes = number.is_complete() & separates;
    const Mask is_too_large = finishes & ct::less(kMaxExponent, number.magnitude());
    store(values, count, finishes.bits & number.value());

    const Mask follows_number = after_number | finishes;
    const Mask comma = follows_number & is(c, ',') & ~has_spaces;
    const Mask next_word = after_number & ~separates;
    const Mask ends = (follows_number & is(c, ']')) | (next_word & has_commas);
    const Mask is_in_number = number.take(c, before_number | next_word);
    const Mask fits = is_in_number | comma | ends | (space & (before_number | follows_number));
    // The caller is told of a bad exponent, and nothing is computed with its vector.
    if (declassified((~fits | is_too_large).bits) != 0) {
      scanned.first_bad = declassified(count) + 1;
      return scanned;
    }
    count += finishes.as_bit();
    // The length of the text is not secret.
    if (declassified(ends.bits) != 0) break;

    has_commas = has_commas | comma;
    has_spaces = has_spaces | next_word;
    before_number = (before_number & space) | comma;
    after_number = follows_number & space;
  }
  values.resize(declassified(count));  // Every valid vector of a set has the same count.
  for (const uint32_t value : values)
    scanned.values.insert(scanned.values.end(),
                          {static_cast<uint8_t>(value), static_cast<uint8_t>(value >> 8)});
  return scanned;
}

SecretBytes narrowed(const SecretBytes& values) {
  SecretBytes bytes(values.size() / 2);
  for (size_t i = 0; i < bytes.size(); i++) {
    const uint32_t value = values[2 * i] | values[2 * i + 1] << 8;
    bytes[i] = ct::select<uint32_t>(ct::is_zero((value + 128) & 0xff00), value, 128);
  }
  return bytes;
}

}  // namespace warpside::cli
