// Warpside for C, and for every language that can call it.
//
//   warpside_engine* engine = warpside_engine_new(NULL, NULL);
//   uint8_t secret[128];
//   warpside_status status;
//   if (warpside_derive(engine, "ctidh-1024", (warpside_list){mine, 1, 130, NULL},
//                       (warpside_list){peer, 1, 128, NULL}, (warpside_buffer){secret, 1, 128},
//                       &status) != WARPSIDE_OK) puts(status.message);
//
// The caller owns every buffer. Any number of threads may share an engine, which merges their items into
// batches and computes on threads of its own, so a caller needs little stack. No function throws, prints a
// secret or keeps a copy of one. In a struct of options, zero is always the default.
#ifndef WARPSIDE_H
#define WARPSIDE_H

// NOLINTBEGIN: this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The numbers never change. docs/api.md says what each means.
typedef enum {
  WARPSIDE_OK = 0,

  // An item's input is at fault. The other items of its call are not affected.
  WARPSIDE_WRONG_LENGTH = 1,
  WARPSIDE_OUTSIDE_KEY_SPACE = 2,
  WARPSIDE_NON_CANONICAL_CURVE = 3,
  WARPSIDE_SINGULAR_CURVE = 4,
  WARPSIDE_ORDINARY_CURVE = 5,
  WARPSIDE_BASE_CURVE_AS_PEER = 6,
  WARPSIDE_NON_CANONICAL_ELEMENT = 19,
  WARPSIDE_WRONG_ORDER = 20,
  WARPSIDE_DEPENDENT_BASIS = 21,
  WARPSIDE_CORRUPT_BASIS = 22,
  WARPSIDE_ZERO_PRIVATE_KEY = 23,
  WARPSIDE_CURVE_ON_SURFACE = 25,

  // An item could not be computed, and may be tried again.
  WARPSIDE_RANDOM_FAILURE = 7,
  WARPSIDE_DEVICE_FAILURE = 8,
  WARPSIDE_OUT_OF_ROUNDS = 9,

  // The call failed. Every item that was not yet done has this status.
  WARPSIDE_UNKNOWN_SET = 10,
  WARPSIDE_BAD_REQUEST = 11,
  WARPSIDE_TOO_LARGE = 12,
  WARPSIDE_DEADLINE_EXCEEDED = 14,
  WARPSIDE_CANCELLED = 15,
  WARPSIDE_UNAVAILABLE = 16,
  WARPSIDE_OVERLOADED = 17,  // There was no memory for it.
} warpside_code;

typedef struct {
  warpside_code code;
  char message[380];  // for people; it ends in a zero byte, and is empty if all is well
} warpside_status;

// Such as "0.2.0".
const char* warpside_version(void);

// ---- Sets and fields. The pointers stay valid for the life of the process.

typedef struct {
  const char* name;
  size_t prime_bits;
  size_t private_key_bytes;
  size_t public_key_bytes;  // of shared secrets and of all curves too
  double log2_keys;
  const char* compatible_with;
  const char* security;
  // A curve y^2 = x^3 + Ax^2 + x is little-endian: A itself if this is set, and otherwise
  // A * 2^(8 * public_key_bytes) mod p.
  bool has_plain_curves;
  const uint8_t* p;  // little-endian, in public_key_bytes bytes
  size_t prime_count;
  const uint32_t* primes;  // the odd ones of p + 1, ascending; a vector has an exponent for each
  // Runs of consecutive primes. In a private key, the |exponents| of a run sum to its bound at most.
  size_t group_count;
  const uint32_t* group_sizes;
  const uint32_t* group_bounds;
} warpside_set;

// For isogeny chains. p + 1 is the product of the two degrees, except in p257, where the even one is p + 1
// and the odd one is (p - 1) / 2.
typedef struct {
  const char* name;
  size_t prime_bits;
  size_t element_bytes;
  size_t compressed_bytes;  // zero if the field has no compression
  const char* even_degree;
  const char* odd_degree;
  const uint8_t* even_basis;  // three elements, like the next
  const uint8_t* odd_basis;
} warpside_field;

// NULL past the last one, or if there is no such name.
const warpside_set* warpside_set_at(size_t index);
const warpside_set* warpside_find_set(const char* name);
const warpside_field* warpside_field_at(size_t index);
const warpside_field* warpside_find_field(const char* name);

// Adds a set to this process, from the JSON of docs/own-sets.md or from a file of it. Every function and
// engine then knows it by its name. Loading the same set again changes nothing. If it is refused, these
// return NULL and give the cause in `status`, which may be NULL.
const warpside_set* warpside_load_set(const char* json, size_t size, warpside_status* status);
const warpside_set* warpside_load_set_file(const char* path, warpside_status* status);

// ---- Engines

typedef struct warpside_engine warpside_engine;

typedef struct {
  // "auto", "cuda", "avx512", "avx2" or "portable". With "auto", a GPU is started once there is enough work.
  const char* backend;
  int threads;  // Zero means one for each CPU that the process may use.
  bool require_gpu;
} warpside_engine_options;

// Returns NULL if it fails, and says why in `status`. Either argument may be NULL.
//
// An engine's threads do not survive fork(). In the child, its calls fail as WARPSIDE_UNAVAILABLE, freeing it
// is harmless, and a new engine works, though without GPUs if the parent had started CUDA.
warpside_engine* warpside_engine_new(const warpside_engine_options* options, warpside_status* status);
// Requires that its calls have ended. NULL is ignored.
void warpside_engine_free(warpside_engine* engine);
// Such as "avx512 (2 threads)". It is valid as long as the engine.
const char* warpside_engine_backend(const warpside_engine* engine);

// ---- Calls. Each takes any number of items, and writes a status for every one unless `statuses` is NULL. It
// returns WARPSIDE_OK only if every item succeeded, and otherwise the code of the first that did not. The
// results of an item that failed are zeros. Curves are always validated.

// `count` values of `size` bytes, end to end. Either a list has a value for each item, or its single value
// serves every item. The longest list has one for each item.
typedef struct {
  const uint8_t* data;
  size_t count;
  size_t size;
  const size_t* sizes;  // If this is not NULL, it has the size of each value, in place of `size`.
} warpside_list;

// Room for one result of `size` bytes for each of the call's `count` items. It must not overlap an input.
typedef struct {
  uint8_t* data;
  size_t count;
  size_t size;
} warpside_buffer;

warpside_code warpside_generate(warpside_engine* engine, const char* set, warpside_buffer private_keys,
                                warpside_buffer public_keys, warpside_status* statuses);
warpside_code warpside_public_keys(warpside_engine* engine, const char* set, warpside_list private_keys,
                                   warpside_buffer public_keys, warpside_status* statuses);
warpside_code warpside_validate(warpside_engine* engine, const char* set, warpside_list public_keys,
                                warpside_status* statuses);
warpside_code warpside_derive(warpside_engine* engine, const char* set, warpside_list private_keys,
                              warpside_list peers, warpside_buffer secrets, warpside_status* statuses);

// ---- The general call, which has every operation

typedef enum {
  //                                  reads                        writes
  WARPSIDE_GENERATE = 0,            // nothing                      private_keys, curves
  WARPSIDE_PUBLIC_KEYS = 1,         // secrets                      curves
  WARPSIDE_VALIDATE = 2,            // curves                       nothing
  WARPSIDE_DERIVE = 3,              // secrets, curves              curves
  WARPSIDE_ACT = 4,                 // secrets, [curves], bounds    curves
  WARPSIDE_ACT_PUBLIC_VARTIME = 5,  // secrets, [curves]            curves; THE TIME REVEALS THE EXPONENTS
  WARPSIDE_TWIST = 10,              // curves                       curves

  // Isogeny chains, with scalars in `secrets` and bases in `curves`. THEY ARE NO WAY TO AGREE ON A SECRET.
  WARPSIDE_CHAIN = 6,       // secrets, [curves], [points]  curves, j_invariants, points
  WARPSIDE_DUAL = 7,        // secrets, [curves], points    likewise
  WARPSIDE_COMPRESS = 8,    // secrets                      curves, as compressed bases
  WARPSIDE_DECOMPRESS = 9,  // curves, as compressed bases  points, as bases
} warpside_operation;

// The members mean what those of warpside::Request do, in warpside/request.h.
typedef struct {
  const char* set;  // or the field of a chain
  warpside_operation operation;
  size_t items;  // as many as its longest list has values
  warpside_list secrets;
  warpside_list curves;

  bool shake256;        // Deriving gives the SHAKE256 of each secret, as highctidh's Python dh() does.
  bool wide_exponents;  // A vector has a little-endian int16_t for each prime, rather than an int8_t.
  // The most that an |exponent| may be, up to 32767: one for all primes, or one for each. The time depends on
  // them, so they must not be computed from secret vectors.
  const uint32_t* bounds;
  size_t bound_count;

  const char* degree;  // such as "3^73*5^45"
  warpside_list points;
  bool split_prime;

  uint64_t timeout_ms;  // Zero means none.
} warpside_request;

// A buffer whose data is NULL is not written. Each of the others must have the exact size of its result,
// except that `points` may have more room than an item's images need.
typedef struct {
  warpside_status* statuses;
  warpside_buffer private_keys;
  warpside_buffer curves;
  warpside_buffer j_invariants;
  warpside_buffer points;
  // If this is not NULL, it is told why the call failed as a whole, or else gets WARPSIDE_OK.
  warpside_status* call_status;
} warpside_results;

warpside_code warpside_run(warpside_engine* engine, const warpside_request* request,
                           const warpside_results* results);

// The same in steps, for a caller that shows progress or may be interrupted. All that the two structs point
// to must last until warpside_end, and is touched only inside these three functions. A call belongs to one
// thread at a time, and a long one makes progress only while that thread keeps calling warpside_wait.
typedef struct warpside_call warpside_call;

// Returns NULL only if there is no memory. The other two take that as a call that has failed.
warpside_call* warpside_start(warpside_engine* engine, const warpside_request* request,
                              const warpside_results* results);
// Returns whether the call is over, after waiting so long at most. `items_done` may be NULL.
bool warpside_wait(warpside_call* call, uint32_t milliseconds, size_t* items_done);
// Cancels whatever is not done, frees the call, and returns as warpside_run does.
warpside_code warpside_end(warpside_call* call);

// ---- Conversions. They need no engine, take constant time and do not validate curves.

typedef enum {
  WARPSIDE_PRIVATE_KEY_TO_EXPONENTS = 0,  // an int8_t for each prime
  WARPSIDE_PRIVATE_KEY_FROM_EXPONENTS = 1,
  WARPSIDE_CURVE_TO_INTEGER = 2,  // A itself, little-endian, in as many bytes as a curve has
  WARPSIDE_CURVE_FROM_INTEGER = 3,
} warpside_conversion;

warpside_code warpside_convert(const char* set, warpside_conversion conversion, warpside_list values,
                               warpside_buffer results, warpside_status* statuses);

// Fills `bytes` with the next `size` bytes of a stream of randomness, or returns false.
typedef bool (*warpside_read_stream)(void* context, uint8_t* bytes, size_t size);

// Draws private keys, one after another, from the caller's stream. In the ctidh sets they equal highctidh's
// for the same stream, of which they read as much as it does.
warpside_code warpside_private_keys_from_stream(const char* set, warpside_read_stream read, void* context,
                                                warpside_buffer private_keys, warpside_status* statuses);

#ifdef __cplusplus
}
#endif
// NOLINTEND

#endif  // WARPSIDE_H
