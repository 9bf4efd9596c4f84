// Sampling, conversions, round caps and shapes: the host's arithmetic on keys and plans.
#include "host/actions/keys.h"

#include <cmath>
#include <map>
#include <set>

#include "host/actions/sampling.h"
#include "host/actions/shapes.h"
#include "kernels/isogeny/sqrt_velu.h"
#include "tests/support/backends.h"
#include "tests/support/direct.h"
#include "tests/support/vectors.h"
#include "warpside/convert.h"

namespace warpside::testing {
namespace {

// By trying every vector of the cube.
std::set<Bytes> all_vectors(int size, int bound) {
  std::set<Bytes> vectors;
  const int side = 2 * bound + 1;
  for (int n = 0; n < std::pow(side, size); n++) {
    Bytes vector;
    int norm = 0;
    for (int i = 0, rest = n; i < size; i++, rest /= side) {
      const int exponent = rest % side - bound;
      norm += std::abs(exponent);
      vector.push_back(exponent < 0 ? 128 - exponent : exponent);
    }
    if (norm <= bound) vectors.insert(vector);
  }
  return vectors;
}

TEST(Sampling, RanksNameEveryVectorOnce) {
  for (const auto& [size, bound] : {std::pair{1, 0}, {1, 127}, {3, 0}, {2, 10}, {4, 5}, {7, 2}}) {
    const auto expected = all_vectors(size, bound);
    ASSERT_EQ(count_vectors(size, bound), expected.size());
    std::set<Bytes> found;
    for (size_t rank = 0; rank < expected.size(); rank++) {
      Bytes vector(size);
      unrank_vector(rank, bound, vector);
      found.insert(vector);
    }
    EXPECT_EQ(found, expected);
  }
}

TEST(Sampling, KeysAreUniform) {
  const auto grouped = static_cast<double>(all_vectors(2, 2).size() * all_vectors(4, 3).size());
  // Only the first primes of the larger toys are looked at.
  for (const auto& [name, primes, keys] : {std::tuple{"ctidh-20", 6, grouped},
                                           {"positive-63", 4, 4 * 4 * 4 * 4},
                                           {"dummy-free-63", 4, 4 * 5 * 3 * 4}}) {
    constexpr double kEach = 40;
    std::map<Bytes, int> counts;
    for (uint32_t i = 0; i < keys * kEach; i++) {
      Exponents exponents{};
      sample_exponents(*find_set(toy::kCatalog, name)->plan, {i}, exponents);
      counts[Bytes(exponents.begin(), exponents.begin() + primes)]++;
    }
    ASSERT_EQ(counts.size(), keys) << name;
    double chi_square = 0;
    for (const auto& [key, count] : counts) chi_square += (count - kEach) * (count - kEach) / kEach;
    EXPECT_NEAR(chi_square, keys - 1, 4 * std::sqrt(2 * keys)) << name;
  }
}

TEST(Sampling, RealKeysLieInTheirKeySpace) {
  for (const SetData& set : kCatalog.sets) {
    std::set<SecretBytes> keys;
    for (uint32_t i = 0; i < 200; i++) {
      Exponents sampled{};
      Exponents decoded{};
      sample_exponents(*set.plan, {i}, sampled);
      ASSERT_TRUE(decode_private_key(
                      set, *keys.insert(encode_exponents(*set.plan, set.format, sampled)).first, decoded)
                      .ok());
      ASSERT_EQ(decoded, sampled);
    }
    EXPECT_EQ(keys.size(), 200U);
  }
}

TEST(Keys, EveryNibbleIsTakenOrRefused) {
  for (int nibble = 0; nibble < 16; nibble++) {
    SecretBytes key(37);
    key[20] = nibble;
    const int exponent = nibble < 8 ? nibble : nibble - 16;
    const Converted converted = private_key_to_exponents("csidh-512", key);
    ASSERT_EQ(converted.status.code, std::abs(exponent) <= 5 ? Code::kOk : Code::kOutsideKeySpace);
    if (!converted.status.ok()) continue;
    SecretBytes expected(74);
    expected[41] = exponent;
    EXPECT_EQ(converted.bytes, expected);
    EXPECT_EQ(private_key_from_exponents("csidh-512", expected).bytes, key);
  }
}

TEST(Keys, AKeyOfAnotherSetIsRefused) {
  const SecretBytes key = cases("ctidh-512", "exchanges")[0].private_key;
  EXPECT_TRUE(private_key_to_exponents("ctidh-512", key).status.ok());
  EXPECT_EQ(private_key_to_exponents("ctidh-511", key).status.code, Code::kOutsideKeySpace);
  EXPECT_EQ(private_key_to_exponents("csidh-512", key).status.code, Code::kWrongLength);
  EXPECT_EQ(private_key_from_exponents("csidh-512", SecretBytes(74, 16)).status.code, Code::kOutsideKeySpace);
  EXPECT_EQ(private_key_to_exponents("sike", key).status.code, Code::kUnknownSet);
}

TEST(Curves, ConvertToIntegersAndBack) {
  for (const SetData& set : kCatalog.sets) {
    const Reference f(*set.field);
    const auto integer_bytes = [&](const Int& n) {
      const Words words = to_words(n);
      const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
      return SecretBytes(bytes, bytes + set.field->bytes());
    };
    for (const Int& a : std::vector<Int>{0, 6, f.p / 3, f.p - 1}) {
      const SecretBytes encoded = set.name.ends_with("-2021") ? integer_bytes(a) : f.encode_secret(a);
      EXPECT_EQ(curve_to_integer(set.name, encoded).bytes, integer_bytes(a));
      EXPECT_EQ(curve_from_integer(set.name, integer_bytes(a)).bytes, encoded);
    }
    EXPECT_EQ(curve_from_integer(set.name, integer_bytes(f.p)).status.code, Code::kNonCanonicalCurve);
  }
}

TEST(RoundCap, IsMetWithAChanceBelow2ToTheMinus128) {
  const Plan& plan = *kCatalog.fields[0].plan;
  for (const int bound : {1, 5, 18, 127}) {
    const int rounds = round_cap(plan, Bounds(plan.group_count, bound));
    // Exactly: the ways for fewer than `bound` steps of degree 3 to succeed, out of 3^rounds.
    Int ways = 0;
    for (int successes = 0; successes < bound; successes++) {
      Int choices;
      mpz_bin_uiui(choices.get_mpz_t(), rounds, successes);
      ways += choices << successes;
    }
    Int all;
    mpz_ui_pow_ui(all.get_mpz_t(), 3, rounds);
    EXPECT_LT((ways * plan.group_count) << 128, all);
    EXPECT_LT(rounds, 100 + 5 * bound);
  }
}

TEST(Shapes, FitTheSmallestPrimeAndTheScratch) {
  for (const int max_babies : {2, 4, 16}) {
    for (const SetData& set : kCatalog.sets) {
      const Plan plan = with_best_shapes(*set.plan, {OperationCosts::without_dot(0.8, 0.05), max_babies});
      for (const Group& group : std::span(plan.groups).first(plan.group_count)) {
        for (const IsogenyShape shape : group.shapes) {
          if (shape.babies == 0) continue;
          EXPECT_LT(4 * shape.babies, plan.primes[group.first].degree);
          EXPECT_LE(std::max(shape.babies, shape.chunk), max_babies);
          // The largest centre is a baby.
          const int largest = plan.primes[group.first + group.size - 1].degree;
          EXPECT_LT(largest / 2 - 2 * shape.babies * shape.giants, 2 * max_babies);
          EXPECT_LE(shape.babies * (shape.chunk + 1), kTableRoom * max_babies);
        }
      }
      EXPECT_EQ(plan.groups[0].shapes[2].babies, 0) << "degree 3 has no pairs";
      const auto largest =
          std::find_if(plan.groups.rbegin(), plan.groups.rend(), [](const Group& g) { return g.bound > 0; });
      EXPECT_TRUE(largest->shapes[2].babies > 0 || max_babies == 2) << set.name;
    }
  }
}

TEST(Shapes, VeluCostsWhatThePaperSays) {
  const Plan& plan = *kCatalog.fields[0].plan;
  const auto products_at_587 = [&](int images) {
    return isogeny_tally(plan, plan.groups[73], images, {}).cost(OperationCosts::without_dot(1, 0));
  };
  // 4kM + 2S for l = 2k + 1, and 2M because the products here start from a constant.
  EXPECT_EQ(products_at_587(2) - products_at_587(1), 4 * 293 + 4);
}

// The search counts parts of an isogeny, for some shapes. This counts whole ones, in every shape that the
// scratch has room for.
TEST(Shapes, NoOtherShapeIsMuchCheaper) {
  const CostModel costs{OperationCosts::of_radix52(20), 15};
  const Plan plan = with_best_shapes(*find_set(kCatalog, "ctidh-1024")->plan, costs);
  double all_chosen = 0;
  double all_least = 0;
  for (const Group& group : std::span(plan.groups).first(plan.group_count)) {
    if (group.bound == 0) continue;
    const int pairs = plan.primes[group.first].degree / 4;
    const int most_pairs = plan.primes[group.first + group.size - 1].degree / 4;
    for (int images = 0; images < kShapes; images++) {
      const auto cost = [&](IsogenyShape shape) {
        return isogeny_tally(plan, group, images, shape).cost(costs);
      };
      double least = cost({});
      const auto most_babies = static_cast<uint8_t>(std::min(pairs, costs.max_babies));
      for (uint8_t babies = 1; babies <= most_babies; babies++) {
        for (uint16_t giants = most_pairs / babies;
             giants > 0 && most_pairs - babies * giants < costs.max_babies; giants--) {
          for (uint8_t chunk = 1; chunk <= std::min<int>(giants, costs.max_babies); chunk++) {
            if (babies * (chunk + 1) <= kTableRoom * costs.max_babies)
              least = std::min(least, cost({babies, chunk, giants, false}));
          }
        }
      }
      const double chosen = cost(group.shapes[images]);
      EXPECT_LE(chosen, 1.05 * least) << pairs << " pairs, " << images << " images";
      all_chosen += group.bound * chosen;
      all_least += group.bound * least;
    }
  }
  EXPECT_LE(all_chosen, 1.005 * all_least);
}

}  // namespace
}  // namespace warpside::testing
