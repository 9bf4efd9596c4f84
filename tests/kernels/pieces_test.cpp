// Pausing and resuming, with the real executors on a back end whose clock counts multiplications.
#include <algorithm>
#include <cstring>

#include "host/actions/shapes.h"
#include "host/chains/chain_task.h"
#include "host/chains/fields.h"
#include "host/devices/cpu/current_modulus.h"
#include "kernels/chain/executor.h"
#include "kernels/fp_cpu/portable.h"
#include "kernels/isogeny/executor.h"
#include "params/chain_fields.h"
#include "tests/support/backends.h"
#include "tests/support/direct.h"

namespace warpside::testing {
namespace {

template <class Field>
struct Clocked : Counting<Portable<Field>> {
  static uint64_t nanoseconds() { return tally.multiplications() + tally.squares; }
};

[[gnu::noinline]] void scribble_on_stack() {
  std::array<uint8_t, 1 << 16> bytes{};
  bytes.fill(0xa5);
  asm volatile("" ::"r"(bytes.data()) : "memory");
}

// Calls run(pieces) until it no longer pauses, as it does before every piece but the first. Returns the most
// multiplications in one call.
template <class B, class Run>
uint64_t run_with_every_pause(size_t saved_bytes, Run run) {
  struct alignas(16) Vector {
    std::array<std::byte, 16> bytes;
  };
  std::vector<Vector> saved(saved_bytes / 16 + 1);
  uint64_t most = 0;
  for (bool resumes = false;; resumes = true) {
    scribble_on_stack();
    const uint64_t start = B::nanoseconds();
    TimedPieces<B> pieces({saved[0].bytes.data(), saved_bytes, resumes}, 0);
    run(pieces);
    most = std::max(most, B::nanoseconds() - start);
    if (!pieces.is_paused()) return most;
    const auto bytes = std::as_bytes(std::span(saved));
    EXPECT_TRUE(std::search_n(bytes.begin(), bytes.end(), 16, std::byte{0xa5}) == bytes.end())
        << "it saved what was on the stack";
  }
}

// With room for the plans of real fields.
struct Roomy : toy::Field {
  static constexpr int kPrimes = kMaxPrimes;
};
using Toy = Fp<Clocked<Roomy>>;

uint64_t advance_with_every_pause(const Plan& plan, ActionJob& job) {
  make_current<Toy::Backend>(find_set(toy::kCatalog, "csidh-63")->plan->modulus);
  return run_with_every_pause<Toy::Backend>(Executor<Toy>::kSavedBytes, [&](Pieces<Toy>& pieces) {
    Executor<Toy>::advance(plan, {{&job}}, pieces);
  });
}

TEST(Pieces, EveryToyActionEndsRightWhereverItPauses) {
  const Reference f(*find_set(toy::kCatalog, "csidh-63")->field);
  const std::vector<int> exponents{1, -1, -1, 1, 1, 1, -1, 1, -1, -1, 1, -1, 1, -1};
  const Int curve = f.act(0, exponents);
  std::vector<Request> requests{{.set = "csidh-63",
                                 .operation = Operation::kAct,
                                 .secrets = {{exponents.begin(), exponents.end()}},
                                 .curves = {f.encode(curve)},
                                 .bounds = {2}}};
  std::vector<SecretBytes> expected{f.encode_secret(f.act(curve, exponents))};
  const auto unbroken = rig_of(Backend::kPortable, {}, false).make_device(Kernels::kToy);
  for (const SetData& set : toy::kCatalog.sets) {
    if (set.field->name != "p63") continue;
    const Request keygen{.set = std::string(set.name), .operation = Operation::kGenerate, .count = 4};
    for (const Result& pair : run_direct(toy::kCatalog, *unbroken, keygen)) {
      requests.push_back({.set = keygen.set,
                          .operation = Operation::kDerive,
                          .secrets = {pair.private_key},
                          .curves = {f.encode(curve)}});
      // The other side of the exchange.
      Int peer;
      mpz_import(peer.get_mpz_t(), pair.curve.size(), -1, 1, 0, 0, pair.curve.data());
      expected.push_back(f.encode_secret(f.act(f.mod(peer * f.inverse(Int(1) << 64)), exponents)));
    }
  }
  for (size_t i = 0; i < requests.size(); i++) {
    const ActionTask task(toy::kCatalog, requests[i]);
    const Plan plan = with_best_shapes(task.plan(), {Toy::Backend::kCosts, 3});
    ActionJob job{};
    Result result;
    ASSERT_TRUE(start_job(task, 0, seeded_random(i), job, result));
    while (is_running(job)) {
      ActionJob whole = job;
      Pieces<Toy> never_pauses;
      make_current<Toy::Backend>(plan.modulus);
      Executor<Toy>::advance(plan, {{&whole}}, never_pauses);
      advance_with_every_pause(plan, job);
      ASSERT_EQ(std::tie(job.a, job.c, job.exponents, job.debt, job.random_blocks, job.stage),
                std::tie(whole.a, whole.c, whole.exponents, whole.debt, whole.random_blocks, whole.stage));
    }
    task.finish(job, result);
    EXPECT_EQ(result.curve, expected[i]) << requests[i].set;
  }
}

// A launch ends one piece after its slice of 0.05 s. Two warps share a scheduler, at 1.4 GHz on the slowest
// cards, and the slower multiplier issues about 1,400 instructions for a product of 512 bits with its sums.
double seconds_on_gpu(double products, int bits) {
  return products * 2 * 1400 * bits / 512 * bits / 512 / 1.4e9;
}
constexpr double kLongestPiece = 0.09;
constexpr double kLongestPieceAt4096Bits = 0.7;  // Only cards that drive no display take those.

// The operations do not depend on the field, so the toy one serves, with a curve on which no point dies.
TEST(Pieces, NoPieceOfAnyRealPlanIsLong) {
  const auto check = [](const Plan& unshaped, const FieldData& field) {
    // The fewest baby steps that a GPU has room for.
    const Plan plan = with_best_shapes(unshaped, {OperationCosts::of_radix52(40), field.bits > 2048   ? 2
                                                                                  : field.bits > 1024 ? 3
                                                                                                      : 6});
    for (int round = 0; round < plan.round_count; round++) {
      ActionJob job = Actions::sample_jobs(plan, 1)[0];
      job.a[0] = 1;
      job.round = round;
      const auto products = static_cast<double>(advance_with_every_pause(plan, job));
      EXPECT_GT(products, round == 0 ? 100 : 0) << "the round should compute isogenies";
      // A Jacobi symbol in the real field may come on top, and the inversion at the end is a piece too.
      EXPECT_LT(seconds_on_gpu(std::max(products + 0.2 * field.bits, 1.3 * field.bits), field.bits),
                field.bits > 2048 ? kLongestPieceAt4096Bits : kLongestPiece)
          << products << " products in round " << round << " in " << field.name;
    }
  };
  for (const SetData& set : kCatalog.sets) check(*set.plan, *set.field);
  for (const FieldData& field : kCatalog.fields) check(*field.plan, field);
}

// With its points exchanged, a basis must be checked, and an even one must be moved.
Bytes swapped(Bytes basis) {
  const std::ptrdiff_t size = std::ssize(basis) / 3;
  std::swap_ranges(basis.begin(), basis.begin() + size, basis.begin() + size);
  return basis;
}

// Returns the result, after checking that pauses do not change it, and that no piece is long.
template <class Field = P434>
Result run_chain(const Request& request) {
  using ChainField = Fp2<Clocked<Field>>;
  const ChainFieldData& data = *find_field(kChainFields, request.set);
  const ChainTask task(kChainFields, request);
  ChainJob job = started_chain(task);
  ChainJob whole = job;
  std::vector<typename ChainField::Sum> trail(job.shape.trail_size());
  const auto run = [&](ChainJob& one, Pieces<ChainField>& pieces) {
    ChainExecutor<ChainField>::run(*data.plan, data.tables.data(), {{&one}}, trail.data(), pieces);
  };
  const auto products = static_cast<double>(run_with_every_pause<typename ChainField::Backend>(
      ChainExecutor<ChainField>::kSavedBytes, [&](Pieces<ChainField>& pieces) { run(job, pieces); }));
  if constexpr (HasLargePrimes<ChainField>) {
    // Only CPUs take these. A pack's product takes them less than 100 ns, so this is 0.04 s.
    EXPECT_LT(products, 400'000);
    EXPECT_LE(trail.size(), 46'000U) << "docs/chains.md states the scratch";
  } else {
    // Pieces grow with the size of the degree. The largest field has 765 bits.
    EXPECT_LT(seconds_on_gpu(products * 765 / 434, 765), kLongestPiece) << products << " products";
  }

  Pieces<ChainField> never_pauses;
  run(whole, never_pauses);
  Result result = result_of(task, job);
  const Result expected = result_of(task, whole);
  EXPECT_TRUE(result.status.ok()) << result.status.message;
  EXPECT_EQ(std::tie(result.curve, result.j_invariant, result.points),
            std::tie(expected.curve, expected.j_invariant, expected.points));
  return result;
}

TEST(Pieces, AChainWithLargePrimesEndsAlikeWhereverItPauses) {
  const FieldInfo field = list_fields({find_field(kChainFields, "p257"), 1})[0];
  for (const auto& [degree, basis] : {std::pair{field.even_degree, swapped(field.even_basis)},
                                      {field.odd_degree, swapped(field.odd_basis)}}) {
    run_chain<P257>({.set = field.name,
                     .operation = Operation::kChain,
                     .secrets = {{201, 17, 99}},
                     .curves = {basis},
                     .degree = degree,
                     .points = {{field.odd_basis.begin(), field.odd_basis.begin() + field.element_bytes}}});
  }
}

TEST(Pieces, EveryKindOfChainEndsAlikeWhereverItPauses) {
  const FieldInfo field = list_fields(kChainFields)[0];
  const SecretBytes scalar{201, 17, 99};
  for (const bool is_even : {true, false}) {
    const std::string& degree = is_even ? field.even_degree : field.odd_degree;
    const Bytes& own = is_even ? field.even_basis : field.odd_basis;
    const Bytes& other = is_even ? field.odd_basis : field.even_basis;
    for (const Operation operation : {Operation::kChain, Operation::kDual}) {
      for (const Bytes& basis : {Bytes(), swapped(own)}) {
        run_chain({.set = field.name,
                   .operation = operation,
                   .secrets = {scalar},
                   .curves = {basis},
                   .degree = degree,
                   .points = {{other.begin(), other.end()}}});
      }
    }
    const SecretBytes compressed =
        run_chain(
            {.set = field.name, .operation = Operation::kCompress, .secrets = {scalar}, .degree = degree})
            .curve;
    run_chain({.set = field.name,
               .operation = Operation::kDecompress,
               .curves = {{compressed.begin(), compressed.end()}},
               .degree = degree});
  }
  run_chain(
      {.set = field.name, .operation = Operation::kChain, .secrets = {scalar}, .degree = "2^216*3^137"});
}

}  // namespace
}  // namespace warpside::testing
