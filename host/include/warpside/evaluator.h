// The calls that an Engine and a client of a server both offer.
//
//   auto pairs = engine.generate("ctidh-1024", 2);
//   auto shared = engine.derive("ctidh-1024", {pairs[0].private_key}, {pairs[1].public_key});
//   if (shared[0].status.ok()) use(shared[0].secret);
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <initializer_list>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "warpside/bytes.h"
#include "warpside/request.h"
#include "warpside/status.h"

namespace warpside {

// The keys, curves, vectors or scalars of a call: a std::vector of Bytes or of SecretBytes, or any mix of the
// two in braces. It keeps copies that wipe themselves, and a copy of locked memory is locked too.
class ByteList {
 public:
  struct Entry {
    Entry() = default;
    Entry(SecretBytes value) : bytes(std::move(value)) {}
    Entry(const Bytes& value) : bytes(value.begin(), value.end()) {}
    Entry(std::initializer_list<uint8_t> value) : bytes(value) {}

    SecretBytes bytes;
  };

  ByteList() = default;
  ByteList(std::initializer_list<Entry> entries);
  ByteList(std::vector<SecretBytes> entries) : entries_(std::move(entries)) {}
  ByteList(const std::vector<Bytes>& entries);

  void push_back(Entry entry) { entries_.push_back(std::move(entry.bytes)); }
  [[nodiscard]] std::vector<SecretBytes> release() && { return std::move(entries_); }

 private:
  std::vector<SecretBytes> entries_;
};

// The exponent vectors of a call: bytes as in a ByteList, with one signed byte for each ascending prime, or a
// std::vector of ExponentVector.
using ExponentVector = SecretVector<int16_t>;
struct VectorList {
  VectorList(std::initializer_list<ByteList::Entry> entries) : bytes(entries) {}
  VectorList(ByteList entries) : bytes(std::move(entries)) {}
  VectorList(std::vector<SecretBytes> entries) : bytes(std::move(entries)) {}
  VectorList(const std::vector<Bytes>& entries) : bytes(entries) {}
  VectorList(const std::vector<ExponentVector>& vectors);

  ByteList bytes;
  bool is_wide = false;
};

struct CallOptions {
  // When either of these ends the call, its items are dropped after the current slice of work. A call that
  // cannot meet its deadline is refused at once.
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::stop_token stop{};
  // An engine's calls with different names here take turns. A server names its callers itself.
  std::string client{};
};

// A call has failed as a whole, and has no results.
struct CallError : std::runtime_error {
  explicit CallError(Status cause) : std::runtime_error(cause.message), status(std::move(cause)) {}

  Status status;
};

// The results of single items. Unless the status is ok, the other members are empty.

struct KeyPair {
  Status status;
  SecretBytes private_key;
  Bytes public_key;
};

struct PublicKey {
  Status status;
  Bytes public_key;
};

struct SharedSecret {
  Status status;
  SecretBytes secret;
};

struct ActedCurve {
  Status status;
  SecretBytes curve;  // The action on a peer's curve is a shared secret.
};

// The images of a basis give away the scalar, compressed or not, so the results of chains are SecretBytes.
struct ChainImage {
  Status status;
  SecretBytes coefficient;  // the A of the codomain y^2 = x^3 + Ax^2 + x
  SecretBytes j_invariant;  // of the codomain
  SecretBytes points;       // the images, end to end
};

struct CompressedBasis {
  Status status;
  SecretBytes bytes;
};

struct DecompressedBasis {
  Status status;
  SecretBytes basis;
};

// Isogenies whose kernels are P + [scalar]Q.
struct ChainInput {
  std::string field{};
  std::string degree{};      // a divisor of p + 1, or in p257 of (p - 1) / 2, such as "3^73*5^45"
  ByteList scalars{};        // little-endian, and below the degree
  ByteList bases{};          // x(P), x(Q), x(P - Q). None, or an empty one, means the field's own.
  ByteList points{};         // Each entry has up to six abscissas, end to end.
  bool split_prime = false;  // as in Request
};

// Something that evaluates requests: an Engine, or a client of a server. It is safe to share between threads.
class Evaluator {
 public:
  using Callback = std::function<void(Response)>;

  virtual ~Evaluator() = default;

  // Each typed call waits, and gives one result for each item, in order. A bad item has only its own status,
  // and a call that fails as a whole throws CallError. Where a call takes several lists, either they are
  // equally long, or one with a single entry serves every item. Curves are always validated.

  std::vector<KeyPair> generate(std::string_view set, size_t count, const CallOptions& options = {});
  std::vector<PublicKey> public_keys(std::string_view set, ByteList private_keys,
                                     const CallOptions& options = {});
  // A = 0 is valid, though it is refused as a peer.
  std::vector<Status> validate(std::string_view set, ByteList public_keys, const CallOptions& options = {});
  std::vector<SharedSecret> derive(std::string_view set, ByteList private_keys, ByteList peers,
                                   const CallOptions& options = {});
  // SHAKE256 of each secret, at the same length, as highctidh's Python dh() gives.
  std::vector<SharedSecret> derive_shake256(std::string_view set, ByteList private_keys, ByteList peers,
                                            const CallOptions& options = {});

  // With no curves, each vector acts on A = 0.
  // The bounds on |exponent| go up to 32767: one for all primes, or one for each. The time depends on them,
  // so they must not be computed from secret vectors.
  std::vector<ActedCurve> act(std::string_view set, VectorList exponents, ByteList curves,
                              std::vector<uint32_t> bounds, const CallOptions& options = {});
  // The same without bounds or dummy steps. THE TIME REVEALS THE EXPONENTS, which must be public.
  std::vector<ActedCurve> act_public_vartime(std::string_view set, VectorList exponents, ByteList curves,
                                             const CallOptions& options = {});
  // The curves with the coefficient -A. The twist of a vector's action on A = 0 is the action of its
  // negative.
  std::vector<ActedCurve> twist(std::string_view set, ByteList curves, const CallOptions& options = {});

  // Isogeny chains over F_p^2. THEY ARE NO WAY TO AGREE ON A SECRET.
  std::vector<ChainImage> chain(ChainInput input, const CallOptions& options = {});
  // The same walk, but the points lie on its codomain, and go through its dual.
  std::vector<ChainImage> dual(ChainInput input, const CallOptions& options = {});
  // Walks from the field's own basis of its whole even or odd degree, and compresses the image of the other.
  std::vector<CompressedBasis> compress(std::string_view field, std::string_view degree, ByteList scalars,
                                        const CallOptions& options = {});
  // Gives that image, times a number that is prime to its order. The degree is that of the walk.
  std::vector<DecompressedBasis> decompress(std::string_view field, std::string_view degree,
                                            ByteList compressed, const CallOptions& options = {});

  // The general calls beneath those. Here a call that fails as a whole has that status in its response.

  // Waits for the response.
  Response run(Request request);
  // Returns at once. Dropping the future neither waits for the call nor cancels it.
  std::future<Response> run_async(Request request);
  // Returns at once. `done` is called exactly once, on any thread, and perhaps before this returns.
  // It must not throw, wait for another call, or destroy the evaluator.
  virtual void submit(Request request, Callback done) = 0;
};

}  // namespace warpside
