#include "host/self_test.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/rounds.h"
#include "host/task.h"
#include "warpside/engine.h"

namespace warpside {
namespace {

template <class To>
To bytes_of(std::span<const uint32_t> words) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
  return To(bytes, bytes + words.size_bytes());
}

void test_field(Device& device, const Catalog& catalog, const SetData& set, size_t count) {
  const FieldData& field = *set.field;
  SecretBytes vector(field.plan->prime_count);
  vector.front() = 1;
  vector.back() = static_cast<uint8_t>(-1);
  Request request{.set = std::string(set.name),
                  .operation = Operation::kActPublicVartime,
                  .secrets = {vector},
                  .curves = std::vector(count, bytes_of<Bytes>(field.known_curve))};
  request.curves.push_back(bytes_of<Bytes>(field.encoded_one));  // A = 1
  const Task task(catalog, request);

  std::vector<Job> jobs(count + 1);
  std::vector<Result> results(jobs.size());
  for (size_t i = 0; i < jobs.size(); i++) {
    if (!task.start(i, system_random, jobs[i], results[i]))
      throw std::runtime_error(results[i].status.message);
  }
  run_to_end(device, task.plan(), jobs);
  for (size_t i = 0; i < jobs.size(); i++) task.finish(jobs[i], results[i]);

  const auto image = bytes_of<SecretBytes>(field.known_image);
  if (results.back().status.code != Code::kOrdinaryCurve ||
      std::any_of(results.begin(), results.end() - 1,
                  [&](const Result& result) { return result.curve != image; }))
    throw std::runtime_error("its known-answer test in " + std::string(field.name) + " gave a wrong answer");
}

}  // namespace

void self_test(Device& device, const Catalog& catalog, size_t jobs) {
  for (const FieldData& field : catalog.fields) {
    const auto set = std::ranges::find(catalog.sets, &field, &SetData::field);
    if (set != catalog.sets.end()) test_field(device, catalog, *set, jobs);
  }
}

}  // namespace warpside
