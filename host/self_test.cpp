#include "host/self_test.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/chains/chain_task.h"
#include "host/rounds.h"
#include "host/actions/action_task.h"
#include "warpside/engine.h"

namespace warpside {
namespace {

template <class To>
To bytes_of(std::span<const uint32_t> words) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
  return To(bytes, bytes + words.size_bytes());
}

[[noreturn]] void fail(std::string_view field) {
  throw WrongAnswer("its known-answer test in " + std::string(field) + " gave a wrong answer");
}

}  // namespace

void self_test(Device& device, const Catalog& catalog, const FieldData& field, size_t jobs) {
  const SetData& set = *std::ranges::find(catalog.sets, &field, &SetData::field);
  SecretBytes vector(field.plan->prime_count);
  vector.front() = 1;
  vector.back() = static_cast<uint8_t>(-1);
  Request request{.set = std::string(set.name),
                  .operation = Operation::kActPublicVartime,
                  .secrets = {vector},
                  .curves = std::vector(jobs, bytes_of<Bytes>(field.known_curve))};
  request.curves.push_back(bytes_of<Bytes>(field.encoded_one));  // A = 1
  const ActionTask task(catalog, request);

  std::vector<ActionJob> started(jobs + 1);
  std::vector<Result> results(started.size());
  for (size_t i = 0; i < started.size(); i++) {
    if (!task.start(i, system_random, started[i], results[i]))
      throw std::runtime_error(results[i].status.message);
  }
  run_to_end(device, task.plan(), started);
  for (size_t i = 0; i < started.size(); i++) task.finish(started[i], results[i]);

  const auto image = bytes_of<SecretBytes>(field.known_image);
  if (results.back().status.code != Code::kOrdinaryCurve ||
      std::any_of(results.begin(), results.end() - 1,
                  [&](const Result& result) { return result.curve != image; }))
    fail(field.name);
}

void self_test(Device& device, const ChainFieldData& tower, size_t jobs) {
  const ChainTask task(
      {&tower, 1},
      {.set = std::string(tower.name), .operation = Operation::kChain, .secrets = {{11}}, .degree = "24"});
  std::vector<ChainJob> chains(jobs);
  for (ChainJob& job : chains) task.start(0, job);
  run_to_end(device, tower, chains);
  if (std::ranges::any_of(chains,
                          [&](const ChainJob& job) { return job.j_invariant != tower.known_j_invariant; }))
    fail(tower.name);
}

}  // namespace warpside
