// Runs the product's code with keys, peers and randomness marked as undefined, so that valgrind, cudasim or
// MemorySanitizer reports every branch and address that depends on them.
//
//   constant_time portable|portable-adx|avx2|avx512|avx512-lone|cuda|cuda-fp64 all|quick|brief|planted
//
// Every variant runs whole on a toy field, and real sets of every field for part of a round. `all` adds
// the remaining sets and whole real exchanges, for which a simulated GPU is too slow. The tensor cores need
// all 32 lanes of a warp, which makes it 20 times slower still, so `brief` takes the paths of `quick` with
// fewer primes and shorter chains, and no compression. `planted` must be reported.
//
// What a tool reports depends on the path that a marked value takes, and not on the value. So where only a
// public cofactor makes a loop long, `quick` and `brief` cut it short, and go on with a point of wrong order.
#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "cli/exponent_text.h"
#include "host/actions/keys.h"
#include "host/actions/sampling.h"
#include "host/actions/sets.h"
#include "host/chains/chain_task.h"
#include "host/chains/fields.h"
#include "host/workload/direct_run.h"
#include "kernels/common/ct.h"
#include "kernels/fp_cpu/row.h"
#include "params/chain_fields.h"
#include "params/embedded.h"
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

Bytes secret_curve(const SecretBytes& curve) {
  Bytes bytes(curve.begin(), curve.end());
  mark(bytes.data(), bytes.size(), true);
  return bytes;
}

void require(bool condition, const std::string& what) {
  if (!condition) throw std::runtime_error(what);
}

enum class Mode : uint8_t { kAll, kQuick, kBrief, kPlanted };
// No std::map, which calls code that is not built for MemorySanitizer.
constexpr std::array<std::pair<std::string_view, Mode>, 4> kModes{
    {{"all", Mode::kAll}, {"quick", Mode::kQuick}, {"brief", Mode::kBrief}, {"planted", Mode::kPlanted}}};

// Another device, without its wipes. They touch no secret, and take a simulated GPU seconds.
struct Unwiped : Device {
  explicit Unwiped(Device& inner) : inner(inner) {}

  size_t advance(const Program& program, JobList jobs) override { return inner.advance(program, jobs); }

  Device& inner;
};

// Runs one round of every eighth group's step, with no search for points before it. If it is brief, it knows
// only the groups up to the first that is large enough for square-root Velu, and only five primes of each,
// and takes three of their steps.
struct Hurried : Unwiped {
  Hurried(Device& device, Mode mode) : Unwiped(device), mode(mode) {}

  size_t advance(const Program& program, JobList jobs) override {
    const Plan& whole = parameters_of<Actions>(program);
    Plan& plan = plans.emplace_back(whole);
    const bool is_brief = mode == Mode::kBrief;
    int last = 3;
    while (plan.primes[plan.groups[last].first].degree < 60) last++;
    if (is_brief) plan.group_count = last + 1;
    ActionJob& job = *jobs_of<Actions>(jobs)[0];
    for (int g = 0; g < whole.group_count; g++) {
      const bool is_owed = is_brief ? g == 0 || g == last - 1 || g == last : g % 8 == 0;
      job.debt[g] = is_owed ? job.debt[g] : 0;
      if (mode != Mode::kAll && !is_owed && g % 8 != 1) plan.groups[g].size = 0;
      if (is_brief && plan.groups[g].size > 5) plan.groups[g].size = 5;
    }
    job.stage = Stage::kActing;
    job.round = is_brief ? plan.round_count - 1 : 0;  // The last round names every group.
    job.action_rounds_left = 1;
    const int debt = job.total_debt;
    const size_t packs = inner.advance(program_of<Actions>(plan), jobs);
    require(job.total_debt < debt, "no step succeeded");
    return packs;
  }

  Mode mode;
  std::deque<Plan> plans;  // A device knows a plan by its address.
};

// Has new jobs validate in their first round, which the toy fields are too small to do by themselves.
struct WithFirstTests : Unwiped {
  using Unwiped::Unwiped;

  size_t advance(const Program& program, JobList jobs) override {
    if (!std::exchange(has_started, true)) {
      for (ActionJob* job : jobs_of<Actions>(jobs)) {
        job->stage = Stage::kActing;
        job->first_test = FirstTest::kPending;
      }
    }
    return inner.advance(program, jobs);
  }

  bool has_started = false;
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
             .curves = {secret_curve(pairs[1].curve), secret_curve(pairs[0].curve), ordinary},
             .shake256 = hashed});
    require(shared[0].status.ok() && published(shared[0].curve) == published(shared[1].curve),
            name + " disagrees");
    require(shared[2].status.code == Code::kOrdinaryCurve, name + " takes an ordinary curve");
  }

  // One step of the first prime and dummies of the last, on a secret curve that is validated first. Its
  // encoding is this byte, and then zeros.
  void act(const SetData& set, uint8_t curve_byte = 0, Code expected = Code::kOk) {
    SecretBytes curve(set.field->bytes());
    curve[0] = curve_byte;
    SecretBytes vector(set.plan->prime_count);
    std::vector<uint32_t> bounds(vector.size());
    vector[0] = bounds[0] = bounds.back() = 1;
    const auto results = run({.set = std::string(set.name),
                              .operation = Operation::kAct,
                              .secrets = {marked(vector, true)},
                              .curves = {secret_curve(curve)},
                              .bounds = bounds});
    require(results[0].status.code == expected, "the raw action has the wrong status");
  }

  // Two passes, and then a twist.
  void act_widely(const SetData& set) {
    SecretBytes vector(size_t{2} * set.plan->prime_count);
    std::vector<uint32_t> bounds(set.plan->prime_count);
    vector[2] = bounds[1] = 129;
    const std::string name(set.name);
    const auto results = run({.set = name,
                              .operation = Operation::kAct,
                              .secrets = {marked(vector, true)},
                              .bounds = bounds,
                              .wide_exponents = true});
    require(run({.set = name, .operation = Operation::kTwist, .curves = {secret_curve(results[0].curve)}})[0]
                .status.ok(),
            "the wide action fails");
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
  const RandomSource random = testing::seeded_random(12);
  const auto stream = [&](std::span<uint8_t> bytes) {
    random(bytes);
    mark(bytes.data(), bytes.size(), true);
    return true;
  };
  require(private_key_from_stream(set.name, stream).status.ok(), "a key is not drawn");
}

void check_exponent_text() {
  for (std::string text : {"5,-127, +300 ,0", "5 -127\t300 0", "5.0 -1.2700e+02 3E2 -0.00e+00 "}) {
    text += " " + std::string(128, '1');
    mark(text.data(), text.size(), true);
    const SecretBytes values = cli::scan_exponents(text).values;
    require(published(values) == Bytes{5, 0, 129, 255, 44, 1, 0, 0}, "exponents are misread");
    require(published(cli::narrowed(values)) == Bytes{5, 129, 128, 0}, "exponents are narrowed wrongly");
  }
}

// Scalars and points are secret, and a basis is public.
SecretBytes run_chain(Device& device, const ChainFieldData& field, Operation operation,
                      const std::string& degree, Bytes basis, const SecretBytes& points, bool split = false) {
  const Request request{.set = std::string(field.name),
                        .operation = operation,
                        .secrets = {marked({21}, true)},
                        .curves = {std::move(basis)},
                        .degree = degree,
                        .points = {marked(points, true)},
                        .split_prime = split};
  const ChainTask task({&field, 1}, request);
  ChainJob job = testing::started_chain(task);
  run_to_end<Chains>(device, field, {&job, 1});
  require(job.outcome == ChainOutcome::kDone, "a chain fails");
  return operation == Operation::kCompress ? SecretBytes{} : testing::result_of(task, job).points;
}

// A walk and then its dual multiply by the degree.
Bytes multiple_of(const ChainFieldData& field, const Bytes& basis, const std::string& degree) {
  const auto cpu = testing::rig_of(Backend::kPortable, {}, false).make_device(testing::Kernels::kProduction);
  const SecretBytes image =
      run_chain(*cpu, field, Operation::kChain, degree, {}, {basis.begin(), basis.end()});
  return published(run_chain(*cpu, field, Operation::kDual, degree, {}, image));
}

// With its points exchanged, Q no longer lies above (0, 0).
Bytes swapped(Bytes basis) {
  const std::ptrdiff_t size = std::ssize(basis) / 3;
  std::swap_ranges(basis.begin(), basis.begin() + size, basis.begin() + size);
  return basis;
}

// A step of each degree from the field's own bases, and their duals.
void check_every_step(Device& device, ChainFieldData field, Mode mode) {
  const FieldInfo info = list_fields({&field, 1})[0];
  const SecretBytes point(info.odd_basis.begin(), info.odd_basis.begin() + info.element_bytes);
  static std::deque<ChainPlan> plans;  // A device knows a plan by its address.
  ChainPlan& plan = plans.emplace_back(*field.plan);
  field.plan = &plan;
  for (TorsionPlan& torsion : plan.torsion) {
    if (mode != Mode::kAll) torsion.exponent = std::min(torsion.exponent, 8);
  }
  const std::string degree = "2^5*3^2" + std::string(plan.torsion[2].exponent > 0 ? "*5" : "") +
                             (plan.torsion[3].exponent > 0 ? "*7" : "");
  run_chain(device, field, Operation::kDual, degree, {},
            run_chain(device, field, Operation::kChain, degree, {}, point));
}

void check_given_bases(Device& device, const ChainFieldData& field, Mode mode) {
  const auto run = [&](Operation operation, const std::string& degree, Bytes basis, const SecretBytes& points,
                       bool split = false) {
    return run_chain(device, field, operation, degree, std::move(basis), points, split);
  };
  const auto& torsion = field.plan->torsion;
  const FieldInfo info = list_fields({&field, 1})[0];
  const SecretBytes point(info.odd_basis.begin(), info.odd_basis.begin() + info.element_bytes);
  if (mode == Mode::kBrief) {
    const auto all_but = [&](int k, int left) {
      return std::to_string(chain_prime(k)) + "^" + std::to_string(torsion[k].exponent - left);
    };
    run(Operation::kChain, "2^5", swapped(multiple_of(field, info.even_basis, all_but(0, 5))), point);
    if (field.compresses) return;
    const Bytes basis = multiple_of(field, info.odd_basis, all_but(1, 2) + "*" + all_but(2, 1));
    for (const bool split : {false, true}) run(Operation::kDual, "3^2*5", basis, point, split);
    return;
  }

  run(Operation::kChain, info.even_degree, swapped(info.even_basis), point);
  if (!field.compresses) {
    const Bytes image = published(
        run(Operation::kChain, info.even_degree, {}, {info.odd_basis.begin(), info.odd_basis.end()}));
    for (const bool split : {false, true}) run(Operation::kDual, info.odd_degree, image, point, split);
    return;
  }
  for (const std::string& degree : {info.even_degree, info.odd_degree})
    run(Operation::kCompress, degree, {}, {});
}

// Plain Velu, a table of powers, and a tree with Fourier transforms; and then the twist, with a basis to
// check. Only primes in the millions have a tree in their plan, so a smaller one is given one.
void check_large_primes(Device& device, ChainFieldData field, bool is_thorough) {
  static ChainPlan plan = *field.plan;
  plan.large_steps[std::ranges::find(field.large_primes, 22003) - field.large_primes.begin()].shape = {
      70, 78, 78, true};
  field.plan = &plan;
  const FieldInfo info = list_fields({&field, 1})[0];
  const SecretBytes point(info.odd_basis.begin(), info.odd_basis.begin() + info.element_bytes);
  run_chain(device, field, Operation::kChain, "2^3*5*11*1181*22003", {}, point);
  if (is_thorough)
    run_chain(device, field, Operation::kChain, info.odd_degree, swapped(info.odd_basis), point);
}

// The catalog must be read after the set is loaded.
SetData loaded_set(const char* file) {
  const std::string name = load_set(file).name;
  return *find_set(all_sets(), name);
}

// The kernels of 4096 bits skip zero limbs in one of these, and not in the other. Their p is short, and so
// are their inversions and their chains of primes, but every product has the whole width.
void check_loaded_sets_at_4096_bits(Device& device) {
  for (
      const char* file :
      {R"({"name": "dense", "primes": [3, 5, 7, 11, 13, 17], "group_sizes": [4, 2], "group_bounds": [1, 1]})",
       R"({"name": "sparse", "twos": 843, "primes": [3, 5, 67, 71], "group_sizes": [2, 2], "group_bounds": [0, 1]})"}) {
    SetData set = loaded_set(file);
    // A device knows a plan by its address.
    static std::deque<Plan> plans;
    Plan& plan = plans.emplace_back(*set.plan);
    plan.width = static_cast<int>(kWidths.size()) - 1;
    set.plan = &plan;
    const Catalog catalog{all_sets().fields, {&set, 1}};
    require(Checker(catalog, device)
                .run({.set = std::string(set.name), .operation = Operation::kGenerate, .count = 1})[0]
                .status.ok(),
            "the widest field fails");
  }
}

// The kernels of every width take a step of degree 41, 43 or 307, and so must drop giants in secret.
void check_wide_group(Device& device) {
  static std::deque<Plan> plans;  // A device knows a plan by its address.
  for (int width = 0; width < std::ssize(kWidths); width++) {
    SetData set = *find_set(toy::kCatalog, "ctidh-63");
    Plan& plan = plans.emplace_back(*set.plan);
    plan.width = width;
    plan.field = 1000 + width;  // A GPU keeps a modulus for each field's index.
    for (int g = 0; g < plan.group_count; g++) plan.groups[g].bound = g + 1 == plan.group_count ? 1 : 0;
    set.plan = &plan;
    const Catalog catalog{toy::kCatalog.fields, {&set, 1}};
    require(Checker(catalog, device)
                .run({.set = std::string(set.name), .operation = Operation::kGenerate, .count = 1})[0]
                .status.ok(),
            "the wide group fails");
  }
}

// The kernels of 512 bits validate a curve and finish an action, in a field whose p is short.
void check_whole_action_briefly(Device& device) {
  const char* file =
      R"({"name": "short", "primes": [3, 5, 7, 11, 17, 19, 23, 29, 31, 37, 41, 43, 587], "bounds": 1})";
  const SetData set = loaded_set(file);
  const Catalog catalog = all_sets();
  Checker(catalog, device).act(set);
  WithFirstTests with_first_test(device);
  Checker(catalog, with_first_test).act(set);
}

void check(Backend backend, const testing::Rig& rig, Mode mode) {
  const auto toy_device =
      rig.make_device(mode == Mode::kPlanted ? testing::Kernels::kToyWithLeak : testing::Kernels::kToy);
  Unwiped for_toys(*toy_device);
  Checker on_toys(toy::kCatalog, for_toys);
  for (const SetData& set : toy::kCatalog.sets) {
    if (set.field->name != "p63") continue;
    // OpenSSL is not built for MemorySanitizer.
    on_toys.exchange(set, backend != Backend::kAvx512);
    if (mode == Mode::kPlanted) return;
  }
  on_toys.act(*find_set(toy::kCatalog, "csidh-11"));  // Its validation also looks for the surface.
  WithFirstTests with_surface(*toy_device);
  Checker(toy::kCatalog, with_surface).act(*find_set(toy::kCatalog, "csidh-11"));
  WithFirstTests with_ordinary(*toy_device);
  Checker(toy::kCatalog, with_ordinary).act(*find_set(toy::kCatalog, "csidh-63"), 1, Code::kOrdinaryCurve);
  check_exponent_text();
  // Only the host knows of passes and twists.
  if (backend != Backend::kCuda) on_toys.act_widely(*find_set(toy::kCatalog, "csidh-63"));
  const auto pausing = rig.make_device(testing::Kernels::kToyWithPauses);
  Unwiped with_pauses(*pausing);
  Checker(toy::kCatalog, with_pauses).act(*find_set(toy::kCatalog, "csidh-63"));

  const auto production = rig.make_device(testing::Kernels::kProduction);
  Unwiped device(*production);
  for (const ChainFieldData& field : kChainFields) {
    if (!field.large_primes.empty()) {
      // The tensor cores have no kernel for such a field.
      if (mode != Mode::kBrief) check_large_primes(device, field, mode == Mode::kAll);
      continue;
    }
    const bool is_typical = field.name == "p434" || field.name == "p443";
    if (is_typical || mode == Mode::kAll || field.plan->torsion[3].exponent > 0)
      check_every_step(device, field, mode);
    if (is_typical) check_given_bases(device, field, mode);
  }
  Hurried hurried(device, mode);
  for (const SetData& set : kCatalog.sets) {
    check_conversions(set);
    if (set.curve_format == CurveFormat::kPlain) continue;  // Its plan is another set's.
    if (mode != Mode::kAll && set.field->bits > 512 && !set.name.starts_with("ctidh")) continue;
    Checker(kCatalog, hurried)
        .run({.set = std::string(set.name), .operation = Operation::kGenerate, .count = 1});
  }
  if (mode == Mode::kAll) {
    for (const char* name : {"csidh-512", "ctidh-512"})
      Checker(kCatalog, device).exchange(*find_set(kCatalog, name), false);
  }
  // The tensor cores have no kernel for 4096 bits, and take minutes for an action in a real field.
  if (mode == Mode::kBrief) return check_whole_action_briefly(device);
  check_wide_group(device);
  // OpenSSL is not built for MemorySanitizer.
  if (backend != Backend::kAvx512) check_loaded_sets_at_4096_bits(device);
  for (const FieldData& field : kCatalog.fields) {
    if ((mode != Mode::kAll && field.bits > 512) || field.plan->twos > 2) continue;
    const auto set =
        std::find_if(kCatalog.sets.begin(), kCatalog.sets.end(), [&](auto& s) { return s.field == &field; });
    Checker(kCatalog, device).act(*set);
  }
}

}  // namespace

void ct::declassify_bytes(void* bytes, size_t size) { mark(bytes, size, false); }

}  // namespace warpside

int main(int argc, char** argv) try {
  using warpside::Backend;
  using warpside::GpuMultiplier;
  constexpr int kSkipped = 77;
  const auto* const mode = std::ranges::find_if(
      warpside::kModes, [&](const auto& entry) { return argc == 3 && entry.first == argv[2]; });
  warpside::require(mode != warpside::kModes.end(),
                    "usage: constant_time portable|portable-adx|avx2|avx512|avx512-lone|cuda|cuda-fp64 "
                    "all|quick|brief|planted");
  const std::string name = argv[1];
  const Backend backend = name.starts_with("cuda")     ? Backend::kCuda
                          : name.starts_with("avx512") ? Backend::kAvx512
                          : name == "avx2"             ? Backend::kAvx2
                                                       : Backend::kPortable;
  if (const std::string reason = warpside::why_unavailable(backend); !reason.empty()) {
    std::printf("skipped: %s\n", reason.c_str());
    return kSkipped;
  }
  // valgrind runs MULX and ADX, but hides them from the program.
  warpside::radix64::uses_adx = name == "portable-adx";
  const GpuMultiplier multiplier = name == "cuda-fp64" ? GpuMultiplier::kFp64 : GpuMultiplier::kInteger;
  warpside::check(backend, warpside::testing::rig_of(backend, multiplier, name == "avx512-lone"),
                  mode->second);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "constant_time: %s\n", error.what());
  return 1;
}
