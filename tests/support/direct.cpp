#include "tests/support/direct.h"

#include <memory>
#include <random>
#include <stdexcept>
#include <utility>

namespace warpside::testing {

RandomSource seeded_random(uint64_t seed) {
  return [generator = std::make_shared<std::mt19937_64>(seed)](std::span<uint8_t> bytes) {
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>((*generator)());
    return true;
  };
}

std::vector<Result> run_direct(const Catalog& catalog, Device& device, Request request,
                               const RandomSource& random) {
  if (const Status status = Actions(catalog).check(request); !status.ok())
    throw std::runtime_error(status.message);
  return run_task(device, ActionTask(catalog, std::move(request)), random);
}

ChainJob started_chain(const ChainTask& task, size_t item) {
  ChainJob job{};
  if (Result result; !start_job(task, item, {}, job, result)) throw std::runtime_error(result.status.message);
  return job;
}

Result result_of(const ChainTask& task, const ChainJob& job) {
  Result result;
  task.finish(job, result);
  return result;
}

}  // namespace warpside::testing
