// A call of one item or thousands, and its results.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "warpside/bytes.h"
#include "warpside/status.h"

namespace warpside {

inline constexpr size_t kMaxItemsPerCall = 16384;
inline constexpr size_t kMaxChainsPerCall = 4096;
inline constexpr uint32_t kMaxExponent = 32767;
// On average over a call, and over twice what any valid item has. The queue counts items, so this bounds its
// memory.
inline constexpr size_t kMaxBytesPerItem = 4096;

enum class Operation : uint8_t {
  kGenerate,   // `count` fresh key pairs
  kPublicKey,  // the public key of each private key in `secrets`
  kValidate,   // whether each of `curves` is a valid public key; A = 0 is
  kDerive,     // the secret that each private key shares with its peer in `curves`; neither may be zero
  // The action of each exponent vector in `secrets`, one signed byte for each ascending prime, on its
  // curve, or on A = 0 if `curves` is empty. The time depends on `bounds` and not on the exponents.
  kAct,
  // The same without bounds or dummy steps. THE TIME REVEALS THE EXPONENTS, which must be public.
  kActPublicVartime,

  // Isogeny chains over F_p^2, in the field that `set` names. THEY ARE NO WAY TO AGREE ON A SECRET.
  // A basis in `curves` is x(P), x(Q), x(P - Q), or empty for the field's own. With a little-endian scalar
  // s from `secrets`, the kernel is P + [s]Q.
  kChain,       // the codomain, its j-invariant and the images of `points`
  kDual,        // the same, but `points` lie on the codomain, and go through the dual
  kCompress,    // the image of the field's other basis, compressed; it takes no `curves`
  kDecompress,  // a multiple of that image, from each compressed basis in `curves`

  kTwist,  // the quadratic twist of each of `curves`, which negates the exponents that lead to it from A = 0
};

constexpr bool is_about_chains(Operation operation) {
  switch (operation) {
    case Operation::kChain:
    case Operation::kDual:
    case Operation::kCompress:
    case Operation::kDecompress:
      return true;
    case Operation::kGenerate:
    case Operation::kPublicKey:
    case Operation::kValidate:
    case Operation::kDerive:
    case Operation::kAct:
    case Operation::kActPublicVartime:
    case Operation::kTwist:
      break;
  }
  return false;
}

// A list of curves that wipes them when it goes, since one call's shared secret may be the next one's peer.
struct Curves : std::vector<Bytes> {
  using vector::vector;
  Curves() = default;
  Curves(std::vector<Bytes> curves) : vector(std::move(curves)) {}
  Curves(const Curves&) = default;
  Curves(Curves&&) = default;
  Curves& operator=(Curves other) noexcept {
    swap(other);
    return *this;
  }
  ~Curves() {
    for (Bytes& curve : *this) wipe(curve.data(), curve.size());
  }
};

struct Request {
  std::string set;
  Operation operation = Operation::kValidate;

  // Where an operation takes both, either they are equally long, or one has a single entry that
  // serves every item. Curves are always validated; a single one is validated once. If the first secret is
  // in locked_memory(), so are the jobs of the call.
  std::vector<SecretBytes> secrets{};
  Curves curves{};

  // kGenerate.
  size_t count = 0;
  // kAct: the most that an |exponent| may be, from 0 to kMaxExponent. One for all primes, or one for each.
  // Bounds are public, so they must not be computed from secret vectors.
  std::vector<uint32_t> bounds{};
  // kDerive: return SHAKE256 of each secret, at the same length, as highctidh's Python dh() does.
  bool shake256 = false;

  // When either of these ends the call, its items are dropped after the current slice of work. A call that
  // cannot meet its deadline is refused at once.
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::stop_token stop{};
  // Calls with different names here take turns, so that one caller cannot starve another.
  std::string client{};
  // kDerive on a server: the name of a key that it holds, in place of `secrets`.
  std::string held_key{};

  // Chains: the walk's degree, as a product such as "3^73*5^45".
  std::string degree{};
  // Up to six abscissas for each item, end to end. The list pairs with the others as they do.
  std::vector<SecretBytes> points{};
  // Walks from a given basis one prime at a time, which is slower. Every byte of the result is the same, A
  // and the images included: maps x * product of (x x_T - 1) / (x - x_T) compose to that of the whole kernel.
  bool split_prime = false;

  // kAct and kActPublicVartime: each exponent has two bytes, little-endian and signed.
  bool wide_exponents = false;

  [[nodiscard]] size_t items() const;
  // Whether the size and the fields suit the operation, whatever the set.
  [[nodiscard]] Status check_form() const;
};

struct Result {
  Status status;
  SecretBytes private_key{};  // kGenerate
  SecretBytes curve{};        // the public key, the shared secret or the image; empty for kValidate
  // Chains. There, `curve` is the codomain's coefficient A, or the compressed basis.
  SecretBytes j_invariant{};
  SecretBytes points{};  // the images, or the decompressed basis
};

struct Response {
  Status status;                  // of the call as a whole
  std::vector<Result> results{};  // if that is ok, one for each item, in order
  Bytes held_public_key{};        // of the held key, as it was for this call
};

}  // namespace warpside
