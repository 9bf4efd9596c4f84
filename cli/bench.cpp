// The bench command.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/bench_jobs.h"
#include "cli/commands.h"
#include "cli/io.h"
#include "warpside/operations.h"

namespace warpside::cli {

bool bench(const JobOptions& job, const BenchOptions& options) {
  Target target = job.target;
  target.engine.defer_gpus = false;
  target.engine.on_notice = [](std::string_view notice) { fmt::print(stderr, "{}\n", notice); };
  Session session(target);
  const CheckedJobs checked_jobs(session, job, options.jobs, options.same_key);
  // A plan is shaped, and a GPU woken, by the first job.
  run_jobs(session, slice(checked_jobs.jobs(), 0, 1), "warming up");
  Run run = run_jobs(session, checked_jobs.jobs(), "timing", options.call_size, options.concurrency);
  const std::string checked = checked_jobs.check(run.results);

  std::sort(run.latencies.begin(), run.latencies.end());
  const double median_ms = 1000 * run.latencies[run.latencies.size() / 2];
  const double worst_ms = 1000 * run.latencies.back();
  const double rate = static_cast<double>(options.jobs) / run.seconds;
  const std::string interface = job.target.server.empty() ? "in process" : "through gRPC";
  nlohmann::ordered_json report{{"set", job.set},
                                {"operation", options.operation_name},
                                {"backend", session.info().backend},
                                {"interface", interface},
                                {"jobs", options.jobs},
                                {"calls", run.latencies.size()},
                                {"seconds", run.seconds},
                                {"jobs_per_second", rate},
                                {"median_latency_ms", median_ms},
                                {"worst_latency_ms", worst_ms},
                                {"checked", checked}};
  std::string prose = fmt::format(
      "{} {} on {}, {}\n  {} jobs in {:.3f} s: {:.1f} a second\n  {} calls: {:.1f} ms at the median, {:.1f} "
      "ms at worst\n  {}\n",
      job.set, options.operation_name, session.info().backend, interface, options.jobs, run.seconds, rate,
      run.latencies.size(), median_ms, worst_ms, checked);

  if (options.count_operations) {
    const OperationCounts counts = count_operations(checked_jobs.jobs(), job.target.engine);
    report["multiplications"] = counts.multiplications;
    report["squarings"] = counts.squarings;
    report["reductions"] = counts.reductions;
    report["lanes"] = counts.lanes;
    prose += fmt::format("  {:.0f} multiplications and {:.0f} squarings a job, in packs of {}\n",
                         counts.multiplications, counts.squarings, counts.lanes);
  }
  SecretText text;
  append(text, options.json ? report.dump() + "\n" : prose);
  write_output(text);
  return true;
}

}  // namespace warpside::cli
