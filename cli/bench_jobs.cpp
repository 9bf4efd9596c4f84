#include "cli/bench_jobs.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <random>
#include <stdexcept>
#include <utility>

#include "cli/progress.h"

namespace warpside::cli {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Bytes as_public(const SecretBytes& bytes) { return {bytes.begin(), bytes.end()}; }

// Like the reduced vectors of CSI-FiSh, whose 74 exponents have absolute values that sum to about 235.
SecretBytes short_vector(size_t primes, const std::vector<uint32_t>& bounds, std::mt19937_64& random) {
  std::normal_distribution<double> normal(0, 4);
  SecretBytes vector(primes);
  for (size_t i = 0; i < primes; i++) {
    const long bound = bounds.empty() ? 15 : bounds[i % bounds.size()];
    vector[i] = static_cast<uint8_t>(std::clamp(std::lround(normal(random)), -bound, bound));
  }
  return vector;
}

}  // namespace

Request slice(const Jobs& jobs, size_t first, size_t count) {
  const auto part = [&](const auto& list) {
    return list.empty() ? list
                        : std::decay_t<decltype(list)>(list.data() + first, list.data() + first + count);
  };
  return {.set = jobs.set,
          .operation = jobs.operation,
          .secrets = part(jobs.secrets),
          .curves = part(jobs.curves),
          .count = count,
          .bounds = jobs.bounds};
}

Run run_jobs(Session& session, const Jobs& jobs, const std::string& label, size_t call_size,
             size_t concurrency) {
  const size_t total = jobs.items();
  const EngineInfo& info = session.info();
  if (call_size == 0) call_size = std::min({info.batch_items, info.max_queue, kMaxItemsPerCall});
  if (concurrency == 0)
    concurrency = std::max<size_t>(1, std::min(4 * info.batch_items, info.max_queue) / call_size);

  Run run{std::vector<Result>(total), 0, {}};
  Progress progress(label, total);
  std::mutex mutex;
  std::condition_variable answered;
  size_t in_flight = 0;
  Status failure;
  const auto wait_for_slot = [&](size_t slots) {
    std::unique_lock lock(mutex);
    answered.wait(lock, [&] { return in_flight < slots; });
    in_flight++;
  };

  const auto start = Clock::now();
  for (size_t first = 0; first < total; first += call_size) {
    wait_for_slot(concurrency);
    const auto record = [&, first, sent = Clock::now()](Response response) {
      const std::lock_guard lock(mutex);
      run.latencies.push_back(seconds_since(sent));
      if (!response.status.ok()) failure = response.status;
      std::move(response.results.begin(), response.results.end(), &run.results[first]);
      progress.advance(response.results.size());
      in_flight--;
      answered.notify_one();
    };
    session.evaluator->submit(slice(jobs, first, std::min(call_size, total - first)), record);
  }
  wait_for_slot(1);  // Waits for the last answers.
  run.seconds = seconds_since(start);
  require(failure);
  for (const Result& result : run.results) require(result.status);
  return run;
}

CheckedJobs::CheckedJobs(Session& session, const JobOptions& options, size_t count, bool same_key)
    : session_(session),
      jobs_{.set = options.set, .operation = options.operation, .count = count, .bounds = options.bounds},
      same_key_(same_key) {
  const Operation operation = options.operation;
  const size_t primes = named_set(session.sets, options.set).primes;
  if (operation == Operation::kGenerate) return;
  const Jobs keygen{.set = options.set, .operation = Operation::kGenerate, .count = count + count % 2};
  pairs_ = run_jobs(session, keygen, "preparing keys").results;

  std::mt19937_64 random(std::random_device{}());
  for (size_t i = 0; i < count; i++) {
    if (same_key && !jobs_.secrets.empty()) {
      jobs_.secrets.push_back(jobs_.secrets.front());
    } else if (operation == Operation::kPublicKey || operation == Operation::kDerive) {
      jobs_.secrets.push_back(pairs_[i].private_key);
    } else if (operation == Operation::kAct || operation == Operation::kActPublicVartime) {
      jobs_.secrets.push_back(short_vector(primes, options.bounds, random));
    }
    if (operation != Operation::kPublicKey) jobs_.curves.push_back(as_public(pairs_[i ^ 1].curve));
  }
}

std::string CheckedJobs::check(const std::vector<Result>& results) const {
  const size_t count = results.size();
  const auto agree = [&](const std::vector<Result>& found, const std::vector<Result>& expected, size_t flip) {
    for (size_t i = 0; i < count && (i ^ flip) < expected.size(); i++) {
      if (found[i].curve != expected[i ^ flip].curve)
        throw std::runtime_error("job " + std::to_string(i) + " is wrong");
    }
  };
  switch (jobs_.operation) {
    case Operation::kValidate:
      return "every key is valid";
    case Operation::kPublicKey:
      agree(results, same_key_ ? std::vector(count, pairs_[0]) : pairs_, 0);
      return "every public key is the one that was generated";
    case Operation::kDerive: {
      Jobs peers{.set = jobs_.set, .operation = Operation::kDerive};
      for (size_t i = 0; same_key_ && i < count; i++) {
        peers.secrets.push_back(pairs_[i ^ 1].private_key);
        peers.curves.push_back(as_public(pairs_[0].curve));
      }
      agree(results, same_key_ ? run_jobs(session_, peers, "checking").results : results, same_key_ ? 0 : 1);
      return "both sides of all " + std::to_string(same_key_ ? count : count / 2) + " exchanges agree";
    }
    case Operation::kGenerate: {
      Jobs again{.set = jobs_.set, .operation = Operation::kPublicKey};
      for (const Result& pair : results) again.secrets.push_back(pair.private_key);
      agree(run_jobs(session_, again, "checking").results, results, 0);
      return "every private key gives its public key";
    }
    case Operation::kAct:
    case Operation::kActPublicVartime: {
      Jobs back{.set = jobs_.set, .operation = Operation::kActPublicVartime, .secrets = jobs_.secrets};
      for (SecretBytes& vector : back.secrets)
        std::transform(vector.begin(), vector.end(), vector.begin(), std::negate());
      for (const Result& image : results) back.curves.push_back(as_public(image.curve));
      agree(run_jobs(session_, back, "checking").results, pairs_, 1);
      return "every inverse vector leads back to the first curve";
    }
    case Operation::kTwist: {
      Jobs back{.set = jobs_.set, .operation = Operation::kTwist};
      for (size_t i = 0; i < count; i++) {
        // Only A = 0 is its own twist.
        if (results[i].curve == pairs_[i ^ 1].curve)
          throw std::runtime_error("job " + std::to_string(i) + " is wrong");
        back.curves.push_back(as_public(results[i].curve));
      }
      agree(run_jobs(session_, back, "checking").results, pairs_, 1);
      return "every twist is another curve, whose twist is the first";
    }
    case Operation::kChain:
    case Operation::kDual:
    case Operation::kCompress:
    case Operation::kDecompress:
      break;
  }
  throw std::logic_error("there is no benchmark of chains");
}

}  // namespace warpside::cli
