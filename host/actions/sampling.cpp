#include "host/actions/sampling.h"

#include <array>

#include "kernels/common/ct.h"
#include "kernels/isogeny/chacha.h"
#include "kernels/isogeny/job.h"

namespace warpside {
namespace {

// count_vectors(size, b), for every b up to `bound`.
std::array<uint64_t, kMaxBound + 1> count_by_bound(int size, int bound) {
  std::array<uint64_t, kMaxBound + 1> counts{};
  for (int b = 0; b <= bound; b++) counts[b] = 1;
  for (int k = 0; k < size; k++) {
    // One more coordinate is zero, or takes either sign and leaves a smaller bound.
    uint64_t with_smaller_bound = 0;
    for (int b = 0; b <= bound; b++) {
      const uint64_t before = counts[b];
      counts[b] += 2 * with_smaller_bound;
      with_smaller_bound += before;
    }
  }
  return counts;
}

// The integer part of n * r, for a random fraction r of 256 bits.
uint64_t scale(uint64_t n, std::span<const uint32_t, 8> fraction) {
  __extension__ using Wide = unsigned __int128;
  Wide scaled = 0;
  for (const uint32_t word : fraction) scaled = (scaled + Wide{n} * word) >> 32;
  return static_cast<uint64_t>(scaled);
}

}  // namespace

uint64_t count_vectors(int size, int bound) { return count_by_bound(size, bound)[bound]; }

// Each coordinate walks through its possible values, and takes the one whose block of ranks holds
// `rank`. The walk is over the budget that a value leaves, so that no table is indexed by a secret.
void unrank_vector(uint64_t rank, int bound, std::span<uint8_t> vector) {
  uint64_t budget = bound;
  for (size_t i = 0; i < vector.size(); i++) {
    const auto completions = count_by_bound(static_cast<int>(vector.size() - i - 1), bound);
    ct::Mask<uint64_t> searching = ct::Mask<uint64_t>::all();
    uint64_t exponent = 0;
    for (int n = 0; n <= bound; n++) {
      // The barrier keeps the compiler from counting this loop in terms of the secret budget.
      const auto left = ct::barrier<uint64_t>(n);
      for (const uint64_t negative : {0, 1}) {
        // Zero, which leaves the whole budget, is met once only.
        const ct::Mask<uint64_t> possible = searching & ~ct::less(budget, left + negative);
        const ct::Mask<uint64_t> here = possible & ct::less(rank, completions[n]);
        exponent = ct::select(here, (budget - left) | negative << kSignBit, exponent);
        rank -= (possible & ~here).bits & completions[n];
        searching = searching & ~here;
      }
    }
    vector[i] = static_cast<uint8_t>(exponent);
    budget -= exponent & ((1U << kSignBit) - 1);
  }
}

void sample_exponents(const Plan& plan, const Seed& seed, Exponents& exponents) {
  ChaCha<uint32_t> random{seed, 0};
  for (int g = 0; g < plan.group_count; g++) {
    const Group& group = plan.groups[g];
    const auto block = random.next();
    const auto draw = [&](uint64_t choices) { return scale(choices, std::span(block).first<8>()); };
    if (plan.variant == Variant::kSigned) {
      unrank_vector(draw(count_vectors(group.size, group.bound)), group.bound,
                    std::span(exponents).subspan(group.first, group.size));
    } else if (plan.variant == Variant::kPositive) {
      exponents[group.first] = draw(group.bound + 1);
    } else {
      const uint64_t exponent = 2 * draw(group.bound + 1) - group.bound;
      exponents[group.first] =
          ct::select(ct::has_bit(exponent, 63), (0 - exponent) | 1U << kSignBit, exponent);
    }
  }
}

}  // namespace warpside
