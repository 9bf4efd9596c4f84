// Runs single primitives of the kernels in lanes, so that one suite can check every back end.
#pragma once

#include <array>
#include <cstdint>

#include "params/plan.h"

namespace warpside::testing {

using Words = std::array<uint32_t, kMaxWords>;

// One lane's operands and results, as representatives.
struct Probe {
  std::array<Words, 8> in;
  std::array<Words, 12> out{};
  uint32_t pick = 0;  // a secret index or choice
  uint32_t flag = 0;
};

// Where a curve is read, it is in[0] / in[1], and point i is (in[2 + 2i] : in[3 + 2i]).
enum class ProbeKind : uint8_t {
  kArithmetic,  // see run_probe
  kPowers,      // out[0] = 1 / in[0]; flag = whether in[0] is a square
  kChaCha,      // out[0] = the block of key in[0] and counter `pick`
  kMultiply,    // point 0 times the picked prime
  kElligator,   // the point for in[2] / in[3], on the twist if `pick`
  kIsogeny,     // with kernel point 0: the codomain, then the images of the next points
};

inline constexpr int kDotProbeTerms = 70;
// Beyond this width, whole actions check the code for curves, which is the same at every width.
inline constexpr int kWidestForCurves = 2048;

// What all lanes share.
struct ProbeSpec {
  ProbeKind kind;
  int first_prime = 0;
  int candidates = 1;
  int images = 0;
  IsogenyShape shape{};
};

}  // namespace warpside::testing
