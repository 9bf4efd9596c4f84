// Times the CPU fields, and Velu against square-root Velu, for one pack.
#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "bench/loops.h"
#include "host/devices/cpu/backend.h"
#include "params/embedded.h"

namespace warpside::bench {
namespace {

void add_primitive(const std::string& name, const std::function<void(int)>& loop) {
  benchmark::RegisterBenchmark(name.c_str(), [loop](benchmark::State& state) {
    constexpr int kTimes = 2000;
    while (state.KeepRunningBatch(kTimes)) loop(kTimes);
  });
}

void add_isogenies(const std::string& prefix, const Plan& plan, const Loops& loops, const CostModel& costs) {
  constexpr int kImages = 2;
  const auto add = [&](const std::string& name, const Prime& prime, IsogenyShape shape) {
    benchmark::RegisterBenchmark((prefix + std::to_string(prime.degree) + name).c_str(),
                                 [=, &plan](benchmark::State& state) {
                                   loops.choose_prime(plan.modulus);
                                   while (state.KeepRunning()) loops.isogeny(prime, kImages, shape);
                                 })
        ->Unit(benchmark::kMicrosecond);
  };
  for (int i = 0; i < plan.prime_count; i++) {
    const IsogenyShape shape = best_shapes(plan, plan.groups[i], costs)[kImages];
    add("/velu", plan.primes[i], {});
    if (shape.babies == 0) continue;
    const std::string size = std::to_string(shape.babies) + "x" + std::to_string(shape.giants);
    add("/table-" + size, plan.primes[i], shape);
    add("/tree-" + size, plan.primes[i], {shape.babies, shape.chunk, shape.giants, true});
  }
}

void add_backend(const std::string& name, Backend backend, std::span<const Loops> by_width) {
  if (!why_unavailable(backend).empty()) return;
  for (const FieldData& field : kCatalog.fields) {
    const Loops& loops = by_width[field.plan->width];
    const std::string prefix = name + "/" + std::string(field.name) + "/";
    const auto add = [&](const char* primitive, void (*loop)(int)) {
      add_primitive("field/" + prefix + primitive, [&loops, &field, loop](int times) {
        loops.choose_prime(field.plan->modulus);
        loop(times);
      });
    };
    add("multiply", loops.multiply);
    add("square", loops.square);
    add("add", loops.add);
    add("dot8", loops.dot_of_eight);
    add("character", loops.character);
    add_isogenies("isogeny/" + prefix, *field.plan, loops,
                  cpu_backend(backend).kernels.of<Actions>()[field.plan->width].costs);
  }
}

}  // namespace
}  // namespace warpside::bench

int main(int argc, char** argv) {
  using namespace warpside;
#ifdef __x86_64__
  if (why_unavailable(Backend::kAvx512).empty())
    bench::add_primitive("instruction/ifma", bench::ifma_at_peak);
  bench::add_backend("avx512", Backend::kAvx512, bench::kIfmaLoops);
  bench::add_backend("avx512-lone", Backend::kAvx512, bench::kIfmaLoneLoops);
  bench::add_backend("avx2", Backend::kAvx2, bench::kAvx2Loops);
#endif
  bench::add_backend("portable", Backend::kPortable, bench::kPortableLoops);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
