// One isogeny chain over F_p^2, from its input to its result. It has the same layout on every back end.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "params/chain_field.h"

namespace warpside {

inline constexpr int kMaxChainPoints = 6;
inline constexpr int kMaxLogSteps = 128;
inline constexpr uint32_t kMaxCounter = 255;

enum class ChainKind : uint8_t { kWalk, kDual, kCompress, kDecompress };

// Zero is a finished job, so a wiped ChainJob is not running, and a lane of zero has no fault.
enum class ChainOutcome : uint8_t {
  kDone = 0,
  kSingular,
  kWrongOrder,
  kDependent,
  kNoModel,
  kOutOfCandidates,
  kWaiting
};

// What the lanes of a pack have in common. It is public.
struct ChainShape {
  ChainKind kind;
  bool is_fixed;  // It starts from the field's own curve and bases.
  bool is_split;  // Each prime has its own scalar and its own kernel point.
  uint8_t points;
  DegreeExponents exponents;
  std::array<uint16_t, kChainPrimes> bits;  // of each scalar
  int scratch = 0;                          // in elements, for the steps of large degree

  // Sorting by this brings equal shapes together. Which comes first means nothing.
  std::strong_ordering operator<=>(const ChainShape&) const = default;

  [[nodiscard]] constexpr bool needs_dual() const {
    return kind == ChainKind::kDual || kind == ChainKind::kCompress;
  }

  // To compress or decompress, the degree is the whole order of one torsion. This is the other.
  [[nodiscard]] constexpr Torsion compressed_torsion() const {
    return exponents[prime_index(Torsion::kEven)] > 0 ? Torsion::kOdd : Torsion::kEven;
  }

  // The elements that the dual needs of a walk (see small_isogeny.h), or else the scratch.
  [[nodiscard]] constexpr int trail_size() const {
    if (!needs_dual()) return scratch;
    return 3 * ((exponents[0] + 1) / 2) + 2 * exponents[1] + 4 * exponents[2] + 6 * exponents[3];
  }
};

// One digit for each window of a logarithm, the lowest first.
using LogDigits = std::array<uint8_t, kMaxLogSteps>;

// Decompressing makes point k of a basis from [unit](U + [ratio]V). These index a job's scalars.
constexpr int unit_scalar(int k) { return 2 * k; }
constexpr int ratio_scalar(int k) { return 2 * k + 1; }

struct alignas(16) ChainJob {
  ChainShape shape;
  ChainOutcome outcome;
  uint32_t slot;        // 1 + its place in the memory of a device that keeps it, or else 0
  BasisElements basis;  // public; the result of a decompression

  // Secret. A walk has one scalar, or one for each prime. A point that is the identity has every bit set.
  std::array<Number, 6> scalars;
  std::array<Element, kMaxChainPoints> points;
  Element coefficient;
  Element j_invariant;

  // Public parts of a compressed basis: see compression.h.
  std::array<uint8_t, 2> counters;  // at kU and kV; they pick those points of the codomain
  uint8_t swaps;                    // Bit k exchanges U and V when point k is decompressed.
  // logarithms[kV][kP] is that of the pairing of P's image with V, and so on.
  std::array<std::array<LogDigits, 2>, 2> logarithms;
};

constexpr bool is_running(const ChainJob& job) { return job.outcome == ChainOutcome::kWaiting; }

}  // namespace warpside
