// One batch of derives on the first GPU, with nothing tuned, tested or paused around it. This is the program
// to run under a profiler, or under a simulator that counts.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <random>
#include <stdexcept>

#include "host/actions/action_task.h"
#include "host/devices/cuda/cuda_device.h"
#include "host/devices/cuda/find_gpus.h"
#include "host/workload/direct_run.h"
#include "params/embedded.h"
#include "warpside/engine.h"

namespace warpside::bench {
namespace {

int run(int argc, char** argv) {
  CLI::App app("Runs one batch of derives on a GPU, and checks that both sides of each exchange agree.");
  std::string set;
  std::string multiplier;
  size_t count = 0;
  app.add_option("--params", set)->required();
  app.add_option("--gpu-multiplier", multiplier)->check(CLI::IsMember({"integer", "fp64"}))->required();
  app.add_option("--jobs", count, "Default: as many as the GPU runs at once");
  CLI11_PARSE(app, argc, argv);

  // The same keys and points every time, so that the counts are the same too.
  std::mt19937 generator;
  const RandomSource random = [&](std::span<uint8_t> bytes) {
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(generator());
    return true;
  };
  const Response keys = Engine({.threads = 1, .random = random, .defer_gpus = true})
                            .run({.set = set, .operation = Operation::kGenerate, .count = 2});
  if (!keys.status.ok()) throw std::runtime_error(keys.status.message);
  Request request{.set = set, .operation = Operation::kDerive};
  for (const size_t i : {0, 1}) {
    request.secrets.push_back(keys.results[i].private_key);
    request.curves.emplace_back(keys.results[1 - i].curve.begin(), keys.results[1 - i].curve.end());
  }
  const ActionTask task(kCatalog, request);

  const auto groups =
      find_cuda_gpus({.gpu_block = 64,
                      .gpu_multiplier = multiplier == "fp64" ? GpuMultiplier::kFp64 : GpuMultiplier::kInteger,
                      .gpu_registers = 255,
                      .gpu_slice = std::chrono::hours(1)});
  auto& device = dynamic_cast<CudaDevice&>(*groups[0].devices[0]);
  std::vector<ActionJob> jobs(count > 0 ? count : device.jobs_at_once(task.plan()));
  std::vector<Result> results(jobs.size());
  for (size_t i = 0; i < jobs.size(); i++) start_job(task, i, random, jobs[i], results[i]);
  run_to_end<Actions>(device, task.plan(), jobs);
  for (size_t i = 0; i < jobs.size(); i++) {
    task.finish(jobs[i], results[i]);
    if (results[i].curve.empty() || results[i].curve != results[0].curve)
      throw std::runtime_error("a secret is wrong");
  }
  std::printf("%zu secrets agree\n", jobs.size());
  return 0;
}

}  // namespace
}  // namespace warpside::bench

int main(int argc, char** argv) try {
  return warpside::bench::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "gpu_batch: %s\n", error.what());
  return 1;
}
