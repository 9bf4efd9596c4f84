// Times calls of chains through the library, with its default back end and threads.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "warpside/engine.h"

namespace warpside::bench {
namespace {

// Walks of the even degree in the first field, from a basis that must be checked: the image of its own.
void chains(benchmark::State& state) {
  Engine engine;
  const FieldInfo field = engine.fields().front();
  const Response image = engine.run({.set = field.name,
                                     .operation = Operation::kChain,
                                     .secrets = {{1}},
                                     .degree = field.odd_degree,
                                     .points = {{field.even_basis.begin(), field.even_basis.end()}}});
  const SecretBytes& basis = image.results.at(0).points;
  Request request{.set = field.name,
                  .operation = Operation::kChain,
                  .curves = {{basis.begin(), basis.end()}},
                  .degree = field.even_degree};
  for (int64_t i = 0; i < state.range(); i++)
    request.secrets.push_back({static_cast<uint8_t>(i), static_cast<uint8_t>(i >> 8)});

  while (state.KeepRunning()) {
    const Response response = engine.run(request);
    if (!response.status.ok() || !std::all_of(response.results.begin(), response.results.end(),
                                              [](const Result& result) { return result.status.ok(); }))
      state.SkipWithError("a chain failed");
  }
}

BENCHMARK(chains)
    ->Arg(1)
    ->Arg(8)
    ->Arg(100)
    ->Arg(kMaxChainsPerCall)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace warpside::bench
