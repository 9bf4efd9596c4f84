#include "host/actions/stream_keys.h"

#include <optional>

#include "host/actions/sampling.h"
#include "kernels/common/ct.h"
#include "kernels/isogeny/job.h"

namespace warpside {
namespace {

using Mask = ct::Mask<uint32_t>;
using StreamWords = SecretVector<uint32_t>;

// A random stream has a tie with a chance below 2^-14, and no key space of under 2^63 keys keeps fewer than
// one draw in 2^13. So only a stream that repeats itself reaches these limits.
constexpr int kMostTies = 16;
constexpr int kMostDraws = 1 << 20;

std::optional<StreamWords> read_words(const RandomSource& read, size_t count) {
  StreamWords words(count);
  if (!read({reinterpret_cast<uint8_t*>(words.data()), count * sizeof(uint32_t)})) return std::nullopt;
  return words;
}

// Stars and bars: of `size` + bound words, the first `size` are bars. In the order of the words' top 31 bits,
// read as signed numbers, magnitude i is the number of stars between bar i - 1 and bar i. Stars come first in
// a tie. Returns whether there is a tie among the lowest `size` words, for which highctidh discards the draw.
Mask magnitudes_from(const StreamWords& words, uint32_t size, StreamWords& magnitudes) {
  const auto key = [&](size_t i) { return (words[i] ^ 0x80000000U) >> 1; };
  Mask has_tie = Mask::none();
  magnitudes.assign(size, 0);
  for (size_t i = 0; i < words.size(); i++) {
    uint32_t bars_before = 0;
    uint32_t stars_before = 0;
    Mask follows_its_like = Mask::none();
    for (size_t j = 0; j < words.size(); j++) {
      const Mask wins_tie = j > i ? ct::equal(key(j), key(i)) : Mask::none();
      (j < size ? bars_before : stars_before) += (ct::less(key(j), key(i)) | wins_tie).as_bit();
      follows_its_like = follows_its_like | wins_tie;
    }
    has_tie = has_tie | (follows_its_like & ct::less(bars_before + stars_before, size));
    for (uint32_t k = 0; k < size && i >= size; k++) magnitudes[k] += ct::equal(bars_before, k).as_bit();
  }
  return has_tie;
}

// Each magnitude has a coin. For one that is not zero it is the sign. A zero has only one sign, so its coin
// may discard the draw, unless it is among the first size - bound zeros, which every draw has. Returns
// whether the draw is discarded.
Mask apply_coins(const StreamWords& coins, const StreamWords& magnitudes, const Group& group,
                 Exponents& exponents) {
  Mask is_discarded = Mask::none();
  uint32_t zeros = 0;
  for (int i = 0; i < group.size; i++) {
    const Mask coin = ct::has_bit(coins[i / 32], i % 32);
    const Mask is_zero = ct::is_zero(magnitudes[i]);
    zeros += is_zero.as_bit();
    is_discarded = is_discarded | (coin & is_zero & ct::less<uint32_t>(group.size, zeros + group.bound));
    exponents[group.first + i] = magnitudes[i] | (coin & ~is_zero).as_bit() << kSignBit;
  }
  return is_discarded;
}

Status stream_ended() { return {Code::kRandomFailure, "the stream of randomness failed or ended"}; }

// Whether a draw is discarded says nothing about the one that is kept.
Status draw_group(const Group& group, const RandomSource& read, Exponents& exponents) {
  StreamWords magnitudes;
  for (int draws = 0, ties = 0; draws < kMostDraws && ties < kMostTies; draws++) {
    const auto words = read_words(read, group.size + group.bound);
    if (!words) return stream_ended();
    if (ct::declassify(magnitudes_from(*words, group.size, magnitudes)).bits != 0) {
      ties++;
      continue;
    }
    ties = 0;
    const auto coins = read_words(read, (group.size + 31) / 32);
    if (!coins) return stream_ended();
    if (ct::declassify(apply_coins(*coins, magnitudes, group, exponents)).bits == 0) return {};
  }
  return {Code::kRandomFailure, "the stream is not random: it repeats itself"};
}

}  // namespace

Status exponents_from_stream(const Plan& plan, const RandomSource& read, Exponents& exponents) {
  if (plan.variant != Variant::kSigned) {
    SecretVector<Seed> seed(1);
    if (!read({reinterpret_cast<uint8_t*>(seed.data()), sizeof(Seed)})) return stream_ended();
    sample_exponents(plan, seed[0], exponents);
    return {};
  }
  for (const Group& group : std::span(plan.groups).first(plan.group_count)) {
    if (Status status = draw_group(group, read, exponents); !status.ok()) return status;
  }
  return {};
}

}  // namespace warpside
