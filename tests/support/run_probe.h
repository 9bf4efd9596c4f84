// The code of the probes, written once like the kernels.
#pragma once

#include "kernels/common/fp2.h"
#include "kernels/isogeny/executor.h"
#include "tests/support/probe.h"

namespace warpside::testing {

template <class F>
WARPSIDE_OUTLINE void probe_arithmetic(const F* in, F* out, typename F::Mask picked) {
  const F& a = in[0];
  const F& b = in[1];
  out[0] = a * b;
  out[1] = square(a);
  out[2] = F(a + b);
  out[3] = F(a - b);
  // Operands that have been through the arithmetic reach the top of a lazy back end's ranges.
  const F& sum = out[2];
  const F& difference = out[3];
  out[4] = (sum + difference) * (sum - difference);
  out[5] = square(sum + sum);
  std::array<F, kDotProbeTerms> terms;
  for (int i = 0; i < kDotProbeTerms; i++) terms[i] = i % 2 == 0 ? sum : difference;
  out[6] = dot(terms.data(), terms.data(), 1, kDotProbeTerms);
  out[7] = dot(terms.data(), &terms[3], -1, 3);
  out[8] = a;
  out[8] *= out[8];
  out[8].square_in_place();
  out[9] = select(picked, a, b);
}

// For x = in[0] + in[1] i and y = in[2] + in[3] i: xy, x^2, 2x (x - y) and (x + y)^2, the last two from Sums.
template <class F>
requires std::same_as<F, Fp2<typename F::Backend>> WARPSIDE_OUTLINE void run_probe(
    const Plan& /*plan*/, const ProbeSpec& /*spec*/, const Pack<typename F::Word, Probe>& pack) {
  std::array<typename F::Base, 4> in;
  for (int k = 0; k < 4; k++)
    in[k] = F::Base::load(pack, [k](const Probe& probe, int i) { return probe.in[k][i]; });
  const F x(in[0], in[1]);
  const F y(in[2], in[3]);
  std::array<F, 4> out{x, x, (x + x) * (x - y), square(x + y)};
  out[0] *= y;
  out[1].square_in_place();
  for (int k = 0; k < 8; k++) {
    (k % 2 == 0 ? out[k / 2].re : out[k / 2].im).store(pack, [k](Probe& probe, int i, uint32_t word) {
      probe.out[k][i] = word;
    });
  }
}

template <class F>
requires std::same_as<F, Fp<typename F::Backend>> WARPSIDE_OUTLINE void run_probe(
    [[maybe_unused]] const Plan& plan, const ProbeSpec& spec, const Pack<typename F::Word, Probe>& pack) {
  using Word = typename F::Word;
  const Word pick = pack.gather([](const Probe& probe) { return probe.pick; });
  const auto set_flag = [&](typename F::Mask mask) {
    pack.scatter(mask.as_bit(), [](Probe& probe, uint32_t bit) { probe.flag = bit; });
  };
  if (spec.kind == ProbeKind::kChaCha) {
    ChaCha<Word> random{{}, pick};
    for (int i = 0; i < 8; i++)
      random.key[i] = pack.gather([&](const Probe& probe) { return probe.in[0][i]; });
    const auto block = random.next();
    for (int i = 0; i < 16; i++)
      pack.scatter(block[i], [&](Probe& probe, uint32_t word) { probe.out[0][i] = word; });
    return;
  }

  std::array<F, 8> in;
  std::array<F, 12> out;
  for (int k = 0; k < 8; k++)
    in[k] = F::load(pack, [k](const Probe& probe, int i) { return probe.in[k][i]; });
  for (F& element : out) element = F::zero();

  if (spec.kind == ProbeKind::kArithmetic) {
    probe_arithmetic(in.data(), out.data(), ct::has_bit(pick, 0));
    set_flag(out[3].is_zero());
  } else if (spec.kind == ProbeKind::kPowers) {
    out[0] = inverse(in[0]);
    set_flag(is_square(in[0]));
  } else if constexpr (F::Field::kBits < kWidestForCurves) {
    Curve<F> curve = Curve<F>::from_montgomery(in[0], in[1]);
    std::array<Point<F>, 3> points{{{in[2], in[3]}, {in[4], in[5]}, {in[6], in[7]}}};
    const Degree<Word> degree(&plan.primes[spec.first_prime], spec.candidates,
                              spec.candidates > 1 ? pick : Word{});
    if (spec.kind == ProbeKind::kMultiply) multiply(curve, points[0], degree);
    if (spec.kind == ProbeKind::kElligator) points[0] = elligator(curve, in[2], in[3], ct::has_bit(pick, 0));
    Pieces<F> pieces;
    if (spec.kind == ProbeKind::kIsogeny) {
      isogeny(curve, &points[1], spec.images, points[0], degree, spec.shape, F::Mask::all(), pieces,
              SqrtVeluOnStack<F, true>{});
    }
    out[0] = curve.coefficient();
    out[1] = curve.e;
    for (int i = 0; i < 3; i++) {
      out[2 + 2 * i] = points[i].x;
      out[3 + 2 * i] = points[i].z;
    }
  }
  for (int k = 0; k < 12; k++)
    out[k].store(pack, [k](Probe& probe, int i, uint32_t word) { probe.out[k][i] = word; });
}

}  // namespace warpside::testing
