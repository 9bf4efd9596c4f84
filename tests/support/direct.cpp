#include "tests/support/direct.h"

#include <memory>
#include <random>
#include <stdexcept>
#include <utility>

#include "host/rounds.h"

namespace warpside::testing {

RandomSource seeded_random(uint64_t seed) {
  return [generator = std::make_shared<std::mt19937_64>(seed)](std::span<uint8_t> bytes) {
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>((*generator)());
    return true;
  };
}

std::vector<Result> run_direct(const Catalog& catalog, Device& device, Request request,
                               const RandomSource& random) {
  if (const Status status = ActionTask::check(catalog, request); !status.ok())
    throw std::runtime_error(status.message);
  const ActionTask task(catalog, std::move(request));
  std::vector<Result> results(task.request().items());
  std::vector<ActionJob> jobs(results.size());
  for (size_t i = 0; i < jobs.size(); i++) task.start(i, random, jobs[i], results[i]);
  run_to_end(device, task.plan(), jobs);
  for (size_t i = 0; i < jobs.size(); i++) {
    if (results[i].status.ok()) task.finish(jobs[i], results[i]);
  }
  return results;
}

}  // namespace warpside::testing
