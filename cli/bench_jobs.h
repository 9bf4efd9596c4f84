// Jobs for benchmarks, with a way to tell whether they were answered correctly.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/session.h"

namespace warpside::cli {

// One operation on any number of items. Its lists, where it has them, have an entry for each item.
using Jobs = Request;

// Items [first, first + count) as one call.
Request slice(const Jobs& jobs, size_t first, size_t count);

struct Run {
  std::vector<Result> results;
  double seconds;
  std::vector<double> latencies;  // of the calls, in seconds
};

// Keeps `concurrency` calls of `call_size` items in flight until all are answered. Zeros mean a batch
// for every worker in a call, and four in flight. Throws std::runtime_error if any item fails.
Run run_jobs(Session& session, const Jobs& jobs, const std::string& label, size_t call_size = 0,
             size_t concurrency = 0);

class CheckedJobs {
 public:
  // Generates the keys that `count` jobs need. Two jobs of `derive` are the two sides of one exchange,
  // unless all have the same key.
  CheckedJobs(Session& session, const JobOptions& options, size_t count, bool same_key);

  [[nodiscard]] const Jobs& jobs() const { return jobs_; }

  // Throws std::runtime_error if any result is wrong. Returns a sentence that says what was checked.
  std::string check(const std::vector<Result>& results) const;

 private:
  Session& session_;
  Jobs jobs_;
  bool same_key_;
  std::vector<Result> pairs_;
};

}  // namespace warpside::cli
