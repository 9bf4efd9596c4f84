// The fixture of suites that run on every back end. Tests of the GPU have "Gpu" in their names.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "host/actions/sets.h"
#include "params/embedded.h"
#include "tests/support/reference.h"
#include "tests/support/rig.h"
#include "tests/toy.h"

namespace warpside::testing {

template <Backend Which, GpuMultiplier Multiplier = GpuMultiplier::kInteger>
struct On {
  static constexpr Backend kBackend = Which;
  static constexpr GpuMultiplier kMultiplier = Multiplier;
  static constexpr bool kIsLone = false;
  // Whether other kernels take over when its packs are thin.
  static constexpr bool kNeedsFullPacks = Which == Backend::kAvx2 || Which == Backend::kAvx512;
  // Whether one job costs a simulated GPU as much as 32.
  static constexpr bool kRunsWholeWarps = Which == Backend::kCuda && Multiplier == GpuMultiplier::kInteger;
};

struct OnIfmaAlone : On<Backend::kAvx512> {
  static constexpr bool kIsLone = true;
  static constexpr bool kNeedsFullPacks = false;
};

template <class... More>
using BackendsAnd =
    ::testing::Types<On<Backend::kPortable>, On<Backend::kAvx2>, On<Backend::kAvx512>, OnIfmaAlone,
                     On<Backend::kCuda>, On<Backend::kCuda, GpuMultiplier::kFp64>, More...>;
using Backends = BackendsAnd<>;

struct BackendNames {
  template <class T>
  static std::string GetName(int index) {
    return std::array{"Portable", "Avx2", "Ifma", "Lone", "Gpu", "GpuFp64", "PlainRows"}.at(index);
  }
};

// A field on a back end, with its mathematics.
struct Bench : Reference {
  Bench(const FieldData& field, const ProbeKernel& kernel) : Reference(field), field(field), kernel(kernel) {}

  void run(const ProbeSpec& spec, std::vector<Probe>& probes) const { kernel.run(*field.plan, spec, probes); }

  const FieldData& field;
  const ProbeKernel& kernel;
};

template <class T>
class BackendTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = why_unavailable(T::kBackend); !reason.empty()) GTEST_SKIP() << reason;
  }

  [[nodiscard]] EngineOptions options() const {
    return {.backend = T::kBackend,
            .threads = T::kNeedsFullPacks ? 1 : 0,
            .max_batch = T::kIsLone ? 1 : 0,
            .gpu_block = 64,
            .gpu_multiplier = T::kMultiplier,
            .gpu_registers = 255,
            .gpu_slice = std::chrono::milliseconds(500)};
  }
  [[nodiscard]] Rig rig() const { return rig_of(T::kBackend, T::kMultiplier, T::kIsLone); }

  // The toy fields, and then one real field of each width that has probes for curves.
  [[nodiscard]] std::vector<Bench> benches() const {
    std::vector<Bench> all;
    for (const FieldData& field : toy::kCatalog.fields) all.emplace_back(field, rig().toy_probes[0]);
    for (const char* set : {"ctidh-512", "ctidh-1024", "ctidh-2048"})
      add_bench(all, *find_set(kCatalog, set)->field);
    return all;
  }

  // Those, and the fields whose p + 1 has zero limbs.
  [[nodiscard]] std::vector<Bench> benches_of_every_field() const {
    std::vector<Bench> all = benches();
    for (const char* set : {"secsidh-2048", "secsidh-4096"}) add_bench(all, *find_set(kCatalog, set)->field);
    return all;
  }

  void add_bench(std::vector<Bench>& all, const FieldData& field) const {
    const ProbeKernel& kernel = rig().production_probes[field.plan->width];
    if (kernel.run != nullptr) all.emplace_back(field, kernel);
  }

  [[nodiscard]] Bench tiny() const { return benches()[0]; }
};

}  // namespace warpside::testing
