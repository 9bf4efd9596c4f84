// Every field back end against GMP.
#include <sodium.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "kernels/fp_cpu/row.h"
#include "params/chain_fields.h"
#include "tests/support/backends.h"

namespace warpside::testing {
namespace {

// The portable code as it runs on a processor without MULX and ADX.
struct OnPlainRows : On<Backend::kPortable> {};

template <class T>
struct FieldTest : BackendTest<T> {
  FieldTest() { radix64::uses_adx = used_adx && !std::is_same_v<T, OnPlainRows>; }
  ~FieldTest() override { radix64::uses_adx = used_adx; }

  // Calls check(bench) for a made-up modulus, if the back end has that width.
  template <class Check>
  void with_modulus(int width, const Int& p, Check check) const {
    Plan plan = *kCatalog.fields[0].plan;
    plan.width = width;
    plan.modulus = {static_cast<int>(mpz_sizeinbase(p.get_mpz_t(), 2)), to_words(p), {}};
    const FieldData field{"a made-up field", plan.modulus.bits, plan.modulus.words, {}, {}, {}, {}, &plan};
    std::vector<Bench> benches;
    this->add_bench(benches, field);
    for (Bench& f : benches) {
      f.p = p;
      check(f);
    }
  }

  const bool used_adx = radix64::uses_adx;
};
TYPED_TEST_SUITE(FieldTest, BackendsAnd<OnPlainRows>, BackendNames);

// Values next to 0, p, the limb boundaries of every radix and the ties of FP64 rounding, and long runs
// of ones and zeros.
std::vector<Int> stressing_values(const Int& p, int random_count) {
  std::vector<Int> values{0, 1, 2, p - 1, p - 2, p / 2, p / 2 + 1};
  const auto bits = static_cast<int>(mpz_sizeinbase(p.get_mpz_t(), 2));
  for (const int edge :
       {32, 50, 51, 52, 64, bits / 50 * 50, bits / 104 * 52, bits / 32 * 32, bits / 52 * 52, bits - 1}) {
    const Int power = Int(1) << edge;
    values.insert(values.end(), {power % p, (power - 1) % p, p - power % p});
  }
  gmp_randstate_t state;
  gmp_randinit_default(state);
  for (int i = 0; i < random_count; i++) {
    Int n;
    (i % 3 == 0 ? mpz_urandomb : mpz_rrandomb)(n.get_mpz_t(), state, bits - i % 2);
    values.emplace_back(n % p);
  }
  gmp_randclear(state);
  return values;
}

void check_arithmetic(const Bench& f, const std::vector<Int>& left, const std::vector<Int>& right) {
  std::vector<Probe> probes;
  for (const Int& a : left) {
    for (const Int& b : right)
      probes.push_back({{to_words(a), to_words(b)}, {}, uint32_t(probes.size() % 2), 0});
  }
  f.run({ProbeKind::kArithmetic}, probes);

  const Int r = f.inverse(Int(1) << f.kernel.radix_bits);
  for (const Probe& probe : probes) {
    const Int a = from_words(probe.in[0]);
    const Int b = from_words(probe.in[1]);
    const std::vector<Int> expected{a * b * r,
                                    a * a * r,
                                    a + b,
                                    a - b,
                                    4 * a * b * r,
                                    4 * (a + b) * (a + b) * r,
                                    kDotProbeTerms * (a * a + b * b) * r,
                                    3 * (a + b) * (a - b) * r,
                                    a * a * a * a * r * r * r,
                                    probe.pick == 1 ? a : b};
    for (size_t i = 0; i < expected.size(); i++) {
      ASSERT_EQ(from_words(probe.out[i]), f.mod(expected[i]))
          << f.field.name << ", result " << i << " of " << a << " and " << b;
    }
    ASSERT_EQ(probe.flag == 1, a == b);
  }
}

TYPED_TEST(FieldTest, ArithmeticEqualsGmp) {
  for (const Bench& f : this->benches_of_every_field()) {
    const auto values = stressing_values(f.p, 20);
    // The fields with zero limbs are the slowest, and so each value meets only a few others there.
    check_arithmetic(f, values, f.field.plan->twos < 64 ? values : std::vector<Int>{f.p - 1, values.back()});
  }
}

// The kernels of a width serve any odd modulus that fits: one that fills them, one of a single limb, and
// those whose zero limbs end on either side of a tile's edge.
TYPED_TEST(FieldTest, ArithmeticEqualsGmpForAnyModulusOfEachWidth) {
  for (int width = 0; width < std::ssize(kWidths); width++) {
    const int bits = kWidths[width];
    std::vector<Int> moduli{(Int(kTopWordLimit) << (bits - 32)) - 1, (Int(kTopWordLimit) << (bits - 32)) - 5,
                            419};
    for (const int twos : {511, 512, 571, 572, 935, 936, 1092}) {
      if (twos + 100 < bits)
        moduli.emplace_back(((Int(1) << (bits - twos - 2)) / 3 | 1) * (Int(1) << twos) - 1);
    }
    for (const Int& p : moduli) {
      this->with_modulus(width, p, [&](const Bench& f) {
        const auto values = stressing_values(p, 4);
        check_arithmetic(f, {p - 1, p / 2, values.rbegin()[0], values.rbegin()[1]},
                         {p - 1, values.rbegin()[2]});
      });
    }
  }
}

// Every bit in the low half of these products is set, which fills the columns of a reduction to the brim.
TYPED_TEST(FieldTest, ProductsWithAFullLowHalfEqualGmp) {
  for (const Bench& f : this->benches_of_every_field()) {
    if (f.field.bits < 63) continue;
    const Int half = Int(1) << 8 * f.field.bytes();
    int found = 0;
    for (Int a = f.p - 2, b; found < 8; a -= 2) {
      mpz_invert(b.get_mpz_t(), Int(half - a).get_mpz_t(), half.get_mpz_t());
      if (b >= f.p) continue;
      ASSERT_EQ(a * b % half, half - 1);
      check_arithmetic(f, {a}, {b});
      found++;
    }
  }
}

TYPED_TEST(FieldTest, ComplexArithmeticEqualsGmp) {
  for (const ChainFieldData& data : kChainFields) {
    if (TypeParam::kRunsWholeWarps && !data.large_primes.empty()) continue;  // It has no kernel.
    Words modulus{};
    std::ranges::copy(data.modulus, modulus.begin());
    const Int p = from_words(modulus);
    std::vector<Probe> probes;
    for (const auto values = stressing_values(p, 5); const Int& a : values) {
      for (const Int& b : values) {
        const Words u = to_words(a);
        const Words v = to_words(b);
        probes.insert(probes.end(),
                      {{.in = {u, v, v, u}}, {.in = {u, v, u, v}}, {.in = {Words{}, u, Words{}, v}}});
      }
    }
    const ProbeKernel& kernel = this->rig().chain_field_probes[data.plan->field];
    kernel.run({}, {ProbeKind::kArithmetic}, probes);
    for (const Probe& probe : probes) {
      const auto check = [&](int k, const Int& a, const Int& b, const Int& c, const Int& d) {
        for (const auto& [i, expected] :
             {std::pair<int, Int>{2 * k, a * c - b * d}, {2 * k + 1, a * d + b * c}}) {
          const Int result = from_words(probe.out[i]);
          ASSERT_TRUE(result < p && ((result << kernel.radix_bits) - expected) % p == 0)
              << data.name << ", result " << i << " of " << a << ", " << b << ", " << c << " and " << d;
        }
      };
      const auto [a, b, c, d] = std::array{from_words(probe.in[0]), from_words(probe.in[1]),
                                           from_words(probe.in[2]), from_words(probe.in[3])};
      check(0, a, b, c, d);
      check(1, a, b, a, b);
      check(2, 2 * a, 2 * b, a - c, b - d);
      check(3, a + c, b + d, a + c, b + d);
      if (this->HasFailure()) return;
    }
  }
}

TYPED_TEST(FieldTest, ArithmeticOnEveryPairOfTheTinyField) {
  const Bench f = this->tiny();
  std::vector<Int> all;
  for (Int a = 0; a < f.p; a++) all.push_back(a);
  for (const Int& a : all) check_arithmetic(f, {a}, all);
}

TYPED_TEST(FieldTest, InversesAndCharactersEqualGmp) {
  for (const Bench& f : this->benches_of_every_field()) {
    std::vector<Probe> probes;
    for (const Int& a : stressing_values(f.p, f.p < 1000 ? 2000 : 4))
      probes.push_back({{to_words(a)}, {}, 0, 0});
    if (f.field.plan->twos >= 64) probes.erase(probes.begin() + 1, probes.end() - 3);
    f.run({ProbeKind::kPowers}, probes);
    for (const Probe& probe : probes) {
      const Int a = from_words(probe.in[0]);
      ASSERT_EQ(from_words(probe.out[0]), f.mod(f.inverse(a) << (2 * f.kernel.radix_bits))) << a;
      // R is a square, so a representative has its element's character.
      ASSERT_EQ(probe.flag == 1, mpz_legendre(a.get_mpz_t(), f.p.get_mpz_t()) >= 0) << a;
    }
  }
}

// Small values and their negatives make long runs of halvings and of swaps, and Jacobi symbols need no prime.
TYPED_TEST(FieldTest, CharactersEqualGmpForModuliOfManyLengths) {
  for (const int bits : {3, 29, 30, 31, 32, 59, 60, 61, 90, 255, 510}) {
    for (const Int& p : {Int((Int(1) << bits) - 1), Int(((Int(1) << bits) * 5 / 7) | 3)}) {
      this->with_modulus(0, p, [&](const Bench& f) {
        std::vector<Probe> probes;
        for (const Int& a : stressing_values(p, 12)) {
          if (gcd(a, p) == 1) probes.push_back({{to_words(a % p)}, {}, 0, 0});
        }
        if (TypeParam::kBackend == Backend::kCuda) probes.erase(probes.begin(), probes.end() - 2);
        f.run({ProbeKind::kPowers}, probes);
        for (const Probe& probe : probes) {
          const Int a = from_words(probe.in[0]);
          EXPECT_EQ(probe.flag == 1, mpz_jacobi(a.get_mpz_t(), p.get_mpz_t()) == 1) << a << " over " << p;
        }
      });
    }
  }
}

TYPED_TEST(FieldTest, ChaChaEqualsLibsodium) {
  std::vector<Probe> probes(11);
  for (uint32_t i = 0; i < probes.size(); i++) {
    for (uint32_t k = 0; k < 8; k++) probes[i].in[0][k] = 0x9e3779b9U * (8 * i + k);
    probes[i].pick = i * i * i * 1000003;
  }
  this->tiny().run({ProbeKind::kChaCha}, probes);
  for (const Probe& probe : probes) {
    std::array<uint8_t, 64> block{};
    const std::array<uint8_t, 12> nonce{};
    crypto_stream_chacha20_ietf_xor_ic(block.data(), block.data(), block.size(), nonce.data(), probe.pick,
                                       reinterpret_cast<const uint8_t*>(probe.in[0].data()));
    EXPECT_EQ(std::memcmp(block.data(), probe.out[0].data(), block.size()), 0);
  }
}

}  // namespace
}  // namespace warpside::testing
