// Runs the product's code with keys and randomness marked as undefined, so that valgrind, cudasim or
// MemorySanitizer reports every branch and address that depends on them.
//
//   constant_time portable|avx2|avx512|avx512-lone|cuda|cuda-fp64 all|quick|planted
//
// Every variant runs whole on a toy field, and real sets of every field for part of a round. `all` adds
// the remaining sets and whole real exchanges, for which a simulated GPU is too slow. `planted` must be
// reported.
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "host/chains/chain_task.h"
#include "host/chains/fields.h"
#include "host/keys.h"
#include "host/sampling.h"
#include "host/sets.h"
#include "kernels/common/ct.h"
#include "params/embedded.h"
#include "params/towers.h"
#include "tests/support/direct.h"
#include "tests/support/rig.h"
#include "tests/toy.h"
#include "warpside/convert.h"

#ifdef WARPSIDE_MSAN
#include <sanitizer/msan_interface.h>
#else
#include <valgrind/memcheck.h>
#endif

namespace warpside {
namespace {

void mark(void* bytes, size_t size, bool secret) {
#ifdef WARPSIDE_MSAN
  secret ? __msan_poison(bytes, size) : __msan_unpoison(bytes, size);
#else
  static_cast<void>(secret ? VALGRIND_MAKE_MEM_UNDEFINED(bytes, size)
                           : VALGRIND_MAKE_MEM_DEFINED(bytes, size));
#endif
}

SecretBytes marked(SecretBytes bytes, bool secret) {
  mark(bytes.data(), bytes.size(), secret);
  return bytes;
}

Bytes published(const SecretBytes& secret) {
  const SecretBytes bytes = marked(secret, false);
  return {bytes.begin(), bytes.end()};
}

void require(bool condition, const std::string& what) {
  if (!condition) throw std::runtime_error(what);
}

// Runs one round of every eighth group's step on another device, with no search for points before it.
struct Hurried : Device {
  explicit Hurried(Device& inner) : inner(inner) {}

  size_t advance(const Plan& plan, std::span<Job* const> jobs) override {
    Job& job = *jobs[0];
    for (int g = 0; g < plan.group_count; g++) job.debt[g] = g % 8 == 0 ? job.debt[g] : 0;
    job.stage = Stage::kActing;
    job.action_rounds_left = 1;
    const int debt = job.total_debt;
    const size_t packs = inner.advance(plan, jobs);
    require(job.total_debt < debt, "no step succeeded");
    return packs;
  }

  size_t run_chains(const TowerData& tower, std::span<ChainJob* const> jobs) override {
    return inner.run_chains(tower, jobs);
  }

  Device& inner;
};

class Checker {
 public:
  Checker(const Catalog& catalog, Device& device) : catalog_(catalog), device_(device) {}

  std::vector<Result> run(const Request& request) {
    return testing::run_direct(catalog_, device_, request, [this](std::span<uint8_t> bytes) {
      random_(bytes);
      mark(bytes.data(), bytes.size(), true);
      return true;
    });
  }

  // Key generation, decoding, validation and the action, with an invalid peer among the valid ones.
  void exchange(const SetData& set, bool hashed) {
    const std::string name(set.name);
    const auto pairs = run({.set = name, .operation = Operation::kGenerate, .count = 2});
    Bytes ordinary(set.field->bytes());
    ordinary[0] = 1;
    const auto shared =
        run({.set = name,
             .operation = Operation::kDerive,
             .secrets = {marked(pairs[0].private_key, true), marked(pairs[1].private_key, true),
                         marked(pairs[0].private_key, true)},
             .curves = {published(pairs[1].curve), published(pairs[0].curve), ordinary},
             .shake256 = hashed});
    require(shared[0].status.ok() && published(shared[0].curve) == published(shared[1].curve),
            name + " disagrees");
    require(shared[2].status.code == Code::kOrdinaryCurve, name + " takes an ordinary curve");
  }

  // One step of the first prime and dummies of the last, on a curve that is validated first.
  void act(const SetData& set) {
    SecretBytes vector(set.plan->prime_count);
    std::vector<uint32_t> bounds(vector.size());
    vector[0] = bounds[0] = bounds.back() = 1;
    const auto results = run({.set = std::string(set.name),
                              .operation = Operation::kAct,
                              .secrets = {marked(vector, true)},
                              .curves = {Bytes(set.field->bytes())},
                              .bounds = bounds});
    require(results[0].status.ok(), "the raw action fails");
  }

 private:
  const Catalog& catalog_;
  Device& device_;
  RandomSource random_ = testing::seeded_random(11);
};

void check_conversions(const SetData& set) {
  Exponents exponents{};
  sample_exponents(*set.plan, {}, exponents);
  const SecretBytes key = marked(encode_exponents(*set.plan, set.format, exponents), true);
  const SecretBytes curve = marked(SecretBytes(set.field->bytes()), true);
  require(private_key_from_exponents(set.name, private_key_to_exponents(set.name, key).bytes).status.ok() &&
              curve_from_integer(set.name, curve_to_integer(set.name, curve).bytes).status.ok(),
          "a conversion fails");
}

// Scalars and points are secret, and a basis is public.
void check_chains(Device& device, const TowerData& tower, bool at_full_length) {
  const auto run = [&](Operation operation, const std::string& degree, Bytes basis, const SecretBytes& points,
                       bool split) {
    Request request{.set = std::string(tower.name),
                    .operation = operation,
                    .secrets = {marked({201}, true)},
                    .curves = {std::move(basis)},
                    .degree = degree,
                    .points = {marked(points, true)},
                    .split_prime = split};
    const ChainTask task(kTowers, request);
    ChainJob job{};
    require(task.start(0, job).ok(), "a chain is refused");
    device.run_chains(tower, std::array{&job});
    require(job.outcome == ChainOutcome::kDone, "a chain fails");
    return operation == Operation::kCompress ? SecretBytes{} : task.finish(job).points;
  };
  const FieldInfo field = list_fields({&tower, 1})[0];
  // With its points exchanged, Q no longer lies above (0, 0).
  Bytes swapped = field.even_basis;
  std::swap_ranges(swapped.begin(), swapped.begin() + field.element_bytes,
                   swapped.begin() + field.element_bytes);
  const SecretBytes point(field.odd_basis.begin(), field.odd_basis.begin() + field.element_bytes);
  const std::string every_step = "2^5*3^2" + std::string(tower.plan->torsion[2].exponent > 0 ? "*5" : "") +
                                 (tower.plan->torsion[3].exponent > 0 ? "*7" : "");
  run(Operation::kDual, every_step, {}, run(Operation::kChain, every_step, {}, point, false), false);
  if (!at_full_length) return;
  run(Operation::kChain, field.even_degree, swapped, point, false);
  if (!tower.compresses) {
    const Bytes image = published(run(Operation::kChain, field.even_degree, {},
                                      {field.odd_basis.begin(), field.odd_basis.end()}, false));
    for (const bool split : {false, true}) run(Operation::kDual, field.odd_degree, image, point, split);
    return;
  }
  for (const std::string& degree : {field.even_degree, field.odd_degree})
    run(Operation::kCompress, degree, {}, {}, false);
}

void check(Backend backend, const testing::Rig& rig, const std::string& mode) {
  const auto toy_device =
      rig.make_device(mode == "planted" ? testing::Kernels::kToyWithLeak : testing::Kernels::kToy);
  Checker on_toys(toy::kCatalog, *toy_device);
  for (const SetData& set : toy::kCatalog.sets) {
    if (set.field->name != "p63") continue;
    // OpenSSL is not built for MemorySanitizer.
    on_toys.exchange(set, backend != Backend::kAvx512);
    if (mode == "planted") return;
  }
  on_toys.act(*find_set(toy::kCatalog, "csidh-63"));

  const auto device = rig.make_device(testing::Kernels::kProduction);
  for (const TowerData& tower : kTowers) {
    const bool is_small = tower.name == "p434" || tower.name == "p443";
    if (mode == "all" || is_small || tower.plan->torsion[3].exponent > 0)
      check_chains(*device, tower, is_small);
  }
  Hurried hurried(*device);
  for (const SetData& set : kCatalog.sets) {
    check_conversions(set);
    if (mode != "all" && set.field->bits > 512 && !set.name.starts_with("ctidh")) continue;
    Checker(kCatalog, hurried)
        .run({.set = std::string(set.name), .operation = Operation::kGenerate, .count = 1});
  }
  if (mode == "all") {
    for (const char* name : {"csidh-512", "ctidh-512"})
      Checker(kCatalog, *device).exchange(*find_set(kCatalog, name), false);
  }
  for (const FieldData& field : kCatalog.fields) {
    if (mode != "all" && field.bits > 512) continue;
    const auto set =
        std::find_if(kCatalog.sets.begin(), kCatalog.sets.end(), [&](auto& s) { return s.field == &field; });
    Checker(kCatalog, *device).act(*set);
  }
}

}  // namespace

void ct::declassify_bytes(void* bytes, size_t size) { mark(bytes, size, false); }

}  // namespace warpside

int main(int argc, char** argv) try {
  using warpside::Backend;
  using warpside::GpuMultiplier;
  constexpr int kSkipped = 77;
  warpside::require(argc == 3,
                    "usage: constant_time portable|avx2|avx512|avx512-lone|cuda|cuda-fp64 all|quick|planted");
  const std::string name = argv[1];
  const Backend backend = name.starts_with("cuda")     ? Backend::kCuda
                          : name.starts_with("avx512") ? Backend::kAvx512
                          : name == "avx2"             ? Backend::kAvx2
                                                       : Backend::kPortable;
  if (const std::string reason = warpside::why_unavailable(backend); !reason.empty()) {
    std::printf("skipped: %s\n", reason.c_str());
    return kSkipped;
  }
  const GpuMultiplier multiplier = name == "cuda-fp64" ? GpuMultiplier::kFp64 : GpuMultiplier::kInteger;
  warpside::check(backend, warpside::testing::rig_of(backend, multiplier, name == "avx512-lone"), argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "constant_time: %s\n", error.what());
  return 1;
}
