#include "host/actions/plans.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

namespace warpside {
namespace {

using ModulusWords = decltype(Modulus::words);

constexpr int kLogScale = 256;

// Miller and Rabin's test, for p = 3 mod 4.
bool is_probable_prime(const Integer& p) {
  return std::ranges::all_of(std::array{2U, 3U, 5U, 7U}, [&](uint32_t base) {
    const Integer power = Integer(base).power_modulo(p >> 1, p);
    return power == 1 || power + 1 == p;
  });
}

// Of the continued-fraction kind. The only one that ends at (a, b, a + b) is Euclid's algorithm in reverse.
Prime with_shortest_chain(int degree) {
  Prime best{static_cast<uint16_t>(degree), static_cast<uint16_t>(kLogScale * std::log2(degree)), 0,
             UINT8_MAX};
  for (int first = 1; 2 * first < degree; first++) {
    uint32_t chain = 0;
    uint8_t length = 0;
    for (int a = first, b = degree - first; b > 2 && length < best.chain_length; length++) {
      const int rest = b - a;
      chain = chain << 1 | (a < rest ? 1 : 0);
      b = std::max(a, rest);
      a = std::min(a, rest);
    }
    if (length < best.chain_length) best = {best.degree, best.log2_degree, chain, length};
  }
  return best;
}

// The tries that all fail with a chance below 2^-128.
int tries_for(long double failure) { return static_cast<int>(128 / -std::log2(failure)) + 1; }

// The fewest large primes that prove a curve supersingular even if a point lacks two of them.
std::optional<ValidationPlan> proof_for(std::span<const Prime> primes, long double p,
                                        long double false_witnesses) {
  const int count = static_cast<int>(primes.size());
  const int needed = static_cast<int>(kLogScale * std::log2(16 * p)) / 2 + 1;
  const auto suffice = [&](int first, int end) {
    int sum = 0;
    for (int i = first; i < end; i++) sum += primes[i].log2_degree;
    return sum >= needed;
  };
  if (!suffice(0, count)) return std::nullopt;
  int first = 0;
  while (suffice(first + 1, count - 2)) first++;

  std::array<long double, 3> lacks{1};  // the chance that a point lacks so many of those primes
  for (const Prime& prime : primes.subspan(first)) {
    for (int k = 2; k >= 0; k--)
      lacks[k] = (lacks[k] * (prime.degree - 1) + (k > 0 ? lacks[k - 1] : 0)) / prime.degree;
  }
  long double undecided = 1;
  for (int k = 0; k < 3 && suffice(first, count - k); k++) undecided -= lacks[k];
  return ValidationPlan{first, needed, tries_for(std::max(undecided, false_witnesses))};
}

// See kernels/isogeny/validation.h.
ValidationPlan validation_for(const Plan& plan, bool is_derandomized) {
  const std::span primes(plan.primes.data(), plan.prime_count);
  long double p = std::ldexp(1.0L, plan.twos);
  for (const Prime& prime : primes) p *= prime.degree;
  p -= 1;
  const long double false_witnesses = 8 * (std::floor(std::sqrt(p)) + 1) / p;
  require_of_set(false_witnesses < 1, "p is too small to validate");

  const int points = tries_for(false_witnesses);
  if (is_derandomized || points > 1) {
    if (const auto proof = proof_for(primes, p, false_witnesses)) return *proof;
  }
  require_of_set(!is_derandomized, "a derandomized set needs the product of the primes to exceed 4 sqrt(p)");
  return {.first_prime = plan.prime_count - 1, .log2_order = 0, .max_rounds = points};
}

// Two points are sought, and a candidate takes up to two rounds.
SearchPlan search_for(const Plan& plan) {
  int end = 0;
  long double has_full_order = 1;
  for (int i = 0; i < plan.prime_count; i++) {
    if (plan.groups[i].bound == 0) continue;
    end = i + 1;
    has_full_order *= 1 - 1.0L / plan.primes[i].degree;
  }
  return {std::max(1, end / 5), end, 4 * (tries_for(1 - has_full_order) + 1)};
}

void set_groups(Plan& plan, const std::vector<int>& sizes, const std::vector<int>& bounds) {
  plan.groups = {};
  plan.group_count = static_cast<int>(sizes.size());
  for (int g = 0, first = 0; g < plan.group_count; first += sizes[g++])
    plan.groups[g] = {
        static_cast<uint16_t>(first), static_cast<uint16_t>(sizes[g]), static_cast<uint8_t>(bounds[g]), {}};
}

void set_rounds(Plan& plan, const std::vector<Strategy>& rounds, int most_steps_in_batch) {
  plan.rounds = {};
  plan.steps = plan.depths = {};
  plan.round_count = 0;
  for (uint16_t first = 0; const Strategy& round : rounds) {
    const auto size = static_cast<uint16_t>(round.steps.size());
    plan.rounds[plan.round_count++] = {first, size, static_cast<uint16_t>(most_steps_in_batch)};
    std::ranges::copy(round.steps, &plan.steps[first]);
    std::ranges::copy(round.depths, &plan.depths[first]);
    first += size;
  }
}

// One round, from the largest primes down. Batches of sqrt(bits) steps balance the cost of drawing points
// against that of a multiplication-based strategy. A derandomized action has only two points, and so its one
// batch has a subtree for each run of steps instead.
void set_plain_rounds(Plan& plan) {
  Strategy round;
  for (int g = plan.group_count - 1; g >= 0; g--) {
    if (plan.groups[g].bound > 0) round.steps.push_back(g);
  }
  round.depths.resize(round.steps.size());
  if (!plan.is_derandomized())
    return set_rounds(plan, {round}, static_cast<int>(std::sqrt(plan.modulus.bits)));
  const auto run = static_cast<size_t>(std::sqrt(2 * round.steps.size()));
  for (size_t i = 0; i < round.depths.size(); i++) round.depths[i] = i % run == 0 ? 0 : 1;
  set_rounds(plan, {round}, kMaxPrimes);
}

}  // namespace

Integer modulus_of(const SetDescription& set) {
  Integer product = 1;
  for (const int prime : set.primes) product = product * prime;
  return (product << set.twos) - 1;
}

size_t encoded_words(const Integer& p) { return 2 * static_cast<size_t>((p.bits() + 63) / 64); }

Plan plan_of_field(const SetDescription& set, int field) {
  const Integer p = modulus_of(set);
  const auto* width =
      std::ranges::find_if(kWidths, [&](int bits) { return p >> (bits - 32) < kTopWordLimit; });
  require_of_set(width != kWidths.end(), "p has " + std::to_string(p.bits()) + " bits, and must be below 2^" +
                                             std::to_string(kWidths.back() - 1) + " - 2^" +
                                             std::to_string(kWidths.back() - 16));
  require_of_set(is_probable_prime(p),
                 "p = 2^" + std::to_string(set.twos) + " * product(primes) - 1 is composite");

  Plan plan{};
  plan.field = field;
  plan.width = static_cast<int>(width - kWidths.begin());
  const Integer one = (Integer(1) << 32 * static_cast<int>(encoded_words(p))) % p;
  plan.modulus = {p.bits(), p.as<ModulusWords>(), one.as<ModulusWords>()};
  plan.twos = set.twos;
  for (const int prime : set.primes) plan.primes[plan.prime_count++] = with_shortest_chain(prime);
  plan.validation = validation_for(plan, false);
  return with_groups(plan, std::vector(plan.prime_count, 1));
}

Plan with_groups(const Plan& of_field, const std::vector<int>& sizes) {
  Plan plan = of_field;
  set_groups(plan, sizes, std::vector(sizes.size(), kMaxBound));
  set_plain_rounds(plan);
  return plan;
}

Plan plan_of_set(const SetDescription& set, const Plan& of_field) {
  Plan plan = of_field;
  plan.variant = set.variant;
  plan.validation = validation_for(plan, set.is_derandomized);
  set_groups(plan, set.group_sizes, set.group_bounds);
  if (set.is_derandomized) plan.search = search_for(plan);
  set.rounds.empty() ? set_plain_rounds(plan) : set_rounds(plan, set.rounds, kMaxPrimes);
  return plan;
}

}  // namespace warpside
