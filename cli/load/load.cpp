#include "cli/load/load.h"

#include <algorithm>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <thread>

#include "cli/io.h"
#include "cli/load/mix.h"
#include "cli/load/report.h"

namespace warpside::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

void print(const std::string& text) { write_output({text.begin(), text.end()}); }

// One level of load, held for the test's duration.
class Stage {
 public:
  Stage(Remote& server, Mix& mix, const LoadOptions& options, size_t level)
      : server_(server),
        mix_(mix),
        options_(options),
        report_{.is_open_loop = !options.rates.empty(), .level = level, .call_size = options.call_size} {}

  StageReport run() {
    report_.is_open_loop ? send_on_schedule() : send_as_answered();
    std::unique_lock lock(mutex_);
    answered_.wait(lock, [&] { return in_flight_ == 0; });
    report_.seconds = std::chrono::duration<double>(last_right_ - start_).count();
    report_.wrong += mix_.wrong_key_pairs();
    return report_;
  }

 private:
  // Poisson arrivals. A call's time runs from when it was due, so a stall of either side cannot hide.
  void send_on_schedule() {
    std::exponential_distribution<double> gap(static_cast<double>(report_.level) / 1000);
    for (Clock::time_point due = start_; due < end_;
         due += std::chrono::round<Clock::duration>(Milliseconds(gap(random_)))) {
      std::this_thread::sleep_until(due);
      send(due);
    }
  }

  void send_as_answered() {
    while (true) {
      std::unique_lock lock(mutex_);
      answered_.wait(lock, [&] { return in_flight_ < report_.level; });
      lock.unlock();
      if (Clock::now() >= end_) return;
      send(Clock::now());
    }
  }

  void send(Clock::time_point due) {
    const Mix::Choice choice = mix_.choose(random_);
    Request request = mix_.request(choice);
    if (options_.timeout.count() > 0) request.deadline = due + options_.timeout;
    {
      const std::lock_guard lock(mutex_);
      report_.sent++;
      in_flight_++;
    }
    const Clock::time_point deadline = request.deadline;
    server_.submit(std::move(request),
                   [=, this](const Response& response) { record(choice, due, deadline, response); });
  }

  void record(Mix::Choice choice, Clock::time_point due, Clock::time_point deadline,
              const Response& response) {
    const Clock::time_point now = Clock::now();
    const Code code = response.status.code;
    const std::lock_guard lock(mutex_);
    if (code == Code::kOk && !mix_.is_right(choice, response)) {
      report_.wrong++;
    } else if (code == Code::kDeadlineExceeded || now > deadline) {
      report_.late++;
    } else if (code == Code::kOk) {
      report_.right.add(Milliseconds(now - due).count());
      last_right_ = std::max(last_right_, now);
    } else if (code == Code::kQueueFull) {
      report_.refused.add(Milliseconds(now - due).count());
    } else if (report_.failed++ == 0) {
      report_.first_failure = response.status.message;
    }
    in_flight_--;
    answered_.notify_one();
  }

  Remote& server_;
  Mix& mix_;
  const LoadOptions& options_;
  std::mt19937_64 random_{std::random_device()()};
  const Clock::time_point start_ = Clock::now();
  const Clock::time_point end_ = start_ + options_.duration;

  std::mutex mutex_;
  std::condition_variable answered_;
  StageReport report_;
  size_t in_flight_ = 0;
  Clock::time_point last_right_ = end_;
};

}  // namespace

bool load(const Target& target, const LoadOptions& options) {
  const auto server = connect(target);
  Mix mix(options, *server);
  std::ofstream plot;
  const auto check_plot = [&] {
    if (!plot.flush()) throw std::runtime_error("cannot write to " + options.plot);
  };
  if (!options.plot.empty()) {
    plot.open(options.plot);
    check_plot();
  }

  std::vector<size_t> levels = options.rates.empty() ? options.concurrencies : options.rates;
  // Enough to saturate the server.
  if (levels.empty()) levels = {std::max<size_t>(2, 2 * server->info().batch_items / options.call_size)};
  if (!options.json) print(text_heading());
  std::vector<StageReport> stages;
  for (const size_t level : levels) {
    stages.push_back(Stage(*server, mix, options, level).run());
    if (!options.json) print(as_text(stages.back()));
  }
  if (options.json) print(as_json(stages));
  if (!options.plot.empty()) {
    plot << as_svg(stages);
    check_plot();
  }
  return std::ranges::all_of(stages,
                             [](const StageReport& stage) { return stage.wrong + stage.failed == 0; });
}

}  // namespace warpside::cli
