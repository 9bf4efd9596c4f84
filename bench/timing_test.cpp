// Times the first round of an action with the all-zero key, whose steps are all dummies, against
// random keys, in random order, and compares the two with Welch's t-test, as dudect does.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>

#include "host/actions/action_task.h"
#include "host/actions/sets.h"
#include "host/devices/find_devices.h"
#include "host/workload/direct_run.h"
#include "params/embedded.h"

namespace warpside::bench {
namespace {

constexpr double kThreshold = 4.5;

struct Sample {
  bool fixed;
  double microseconds;
};

Sample measure(const ActionTask& keygen, Device& device, size_t count, bool fixed) {
  // Both classes are prepared alike, so that they meet the same caches.
  std::vector<ActionJob> jobs(count);
  for (ActionJob& job : jobs) {
    Result unused;
    if (!start_job(keygen, 0, system_random, job, unused)) throw std::runtime_error(unused.status.message);
    for (uint8_t& exponent : job.exponents) exponent *= static_cast<uint8_t>(!fixed);
    job.action_rounds_left = 1;
  }
  const auto start = std::chrono::steady_clock::now();
  run_to_end<Actions>(device, keygen.plan(), jobs);
  return {fixed, std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count()};
}

// Prints and returns t for the samples, or 0 if there are too few.
double compare(const char* label, std::span<const Sample> samples) {
  std::array<double, 2> count{};
  std::array<double, 2> mean{};
  std::array<double, 2> squares{};
  for (const auto [fixed, time] : samples) {
    const double step = time - mean[fixed];
    mean[fixed] += step / ++count[fixed];
    squares[fixed] += step * (time - mean[fixed]);
  }
  if (std::min(count[0], count[1]) < 10) {
    std::printf("%s: too few samples to compare\n", label);
    return 0;
  }
  const double error =
      std::sqrt(squares[0] / count[0] / (count[0] - 1) + squares[1] / count[1] / (count[1] - 1));
  const double t = (mean[1] - mean[0]) / error;
  std::printf("%s: fixed %.2f us, random %.2f us, standard error %.2f us, t = %.2f\n", label, mean[1],
              mean[0], error, t);
  return t;
}

int run(int argc, char** argv) {
  CLI::App app("Looks for a difference in time between a fixed key and random keys.");
  std::string backend;
  std::string set;
  size_t count = 2000;
  size_t jobs = 8;
  std::string multiplier = "integer";
  const std::map<std::string, Backend> backends{{"cuda", Backend::kCuda},
                                                {"avx512", Backend::kAvx512},
                                                {"avx2", Backend::kAvx2},
                                                {"portable", Backend::kPortable}};
  app.add_option("--backend", backend)->check(CLI::IsMember(backends))->required();
  app.add_option("--gpu-multiplier", multiplier)
      ->check(CLI::IsMember({"integer", "fp64"}))
      ->capture_default_str();
  app.add_option("--params", set)->required();
  app.add_option("--samples", count)->capture_default_str();
  app.add_option("--jobs", jobs, "Jobs in a sample")->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  if (find_set(kCatalog, set) == nullptr) throw std::runtime_error(unknown_set(kCatalog).message);
  const ActionTask keygen(kCatalog, {.set = set, .operation = Operation::kGenerate, .count = 1});
  const auto groups =
      find_devices({.backend = backends.at(backend),
                    .threads = 1,
                    .gpu_block = 64,
                    .gpu_multiplier = multiplier == "fp64" ? GpuMultiplier::kFp64 : GpuMultiplier::kInteger,
                    .gpu_registers = 255});
  Device& device = *groups[0].devices[0];
  measure(keygen, device, jobs, false);

  std::random_device coin;
  std::vector<Sample> samples(count);
  for (Sample& sample : samples) sample = measure(keygen, device, jobs, coin() % 2 == 0);
  std::sort(samples.begin(), samples.end(),
            [](const Sample& a, const Sample& b) { return a.microseconds < b.microseconds; });
  const double all = compare("all samples", samples);
  const double fastest = compare("the fastest nine tenths", std::span(samples).first(count * 9 / 10));
  const bool differs = std::max(std::abs(all), std::abs(fastest)) > kThreshold;
  std::printf(differs ? "THE TIMES DIFFER: |t| > %.1f\n" : "no difference found: |t| <= %.1f\n", kThreshold);
  return differs ? 1 : 0;
}

}  // namespace
}  // namespace warpside::bench

int main(int argc, char** argv) try {
  return warpside::bench::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "timing_test: %s\n", error.what());
  return 2;
}
