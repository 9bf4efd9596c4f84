// Derives a second in a steady stream of calls, on the GPUs alone or on a stand-in that takes no time.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <ctime>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <vector>

#include "bench/card.h"
#include "bench/stand_in.h"
#include "service/client.h"
#include "service/server.h"

namespace warpside::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::duration<double>;

struct Options {
  std::string set;
  bool is_stand_in = false;
  bool is_in_process = false;
  double seconds = 3;
  size_t call_size = 1000;
  EngineOptions engine{.backend = Backend::kCuda, .self_test = true};
};

std::vector<Result> results_of(Response response) {
  if (!response.status.ok()) throw std::runtime_error(response.status.message);
  return std::move(response.results);
}

// A call whose items repeat a few exchanges, with their secrets as the CPU computes them.
struct Exchanges {
  explicit Exchanges(const Options& options) : call{.set = options.set, .operation = Operation::kDerive} {
    constexpr size_t kPairs = 16;
    Engine cpu({}, [](const EngineOptions& /*options*/) { return std::vector<DeviceGroup>(); });
    const auto pairs =
        results_of(cpu.run({.set = options.set, .operation = Operation::kGenerate, .count = kPairs}));
    for (size_t i = 0; i < options.call_size; i++) {
      if (i == kPairs) secrets = results_of(cpu.run(call));
      const SecretBytes& peer = pairs[(i + 1) % kPairs].curve;
      call.secrets.push_back(pairs[i % kPairs].private_key);
      call.curves.emplace_back(peer.begin(), peer.end());
    }
    if (secrets.empty()) secrets = results_of(cpu.run(call));
  }

  // Empty if the response is right.
  [[nodiscard]] std::string fault_of(const Response& response, bool has_real_secrets) const {
    for (size_t i = 0; i < response.results.size(); i++) {
      if (!response.results[i].status.ok()) return response.results[i].status.message;
      if (has_real_secrets && response.results[i].curve != secrets[i % secrets.size()].curve)
        return "A SECRET IS WRONG";
    }
    return response.status.message;
  }

  Request call;
  std::vector<Result> secrets;
};

struct Rate {
  double per_second;
  double per_cpu_second;  // of the whole process
};

// Jobs that start together end together, so the time is taken only when as many calls as the devices hold
// have been answered, or a multiple of that. Half as many calls again wait their turn.
Rate steady_rate(Evaluator& evaluator, const EngineInfo& info, const Exchanges& exchanges,
                 const Options& options) {
  const size_t on_devices = (info.batch_items + options.call_size - 1) / options.call_size;
  struct Mark {
    size_t answered;
    Clock::time_point time;
    std::clock_t cpu_time;
  };
  std::mutex mutex;
  std::condition_variable changed;
  size_t sent = 0;
  size_t answered = 0;
  std::string fault;
  std::optional<Mark> first;
  std::optional<Mark> last;
  std::stop_source stop;
  const auto record = [&](const Response& response) {
    const std::string found = exchanges.fault_of(response, !options.is_stand_in);
    const std::lock_guard lock(mutex);
    const Mark mark{++answered, Clock::now(), std::clock()};
    changed.notify_one();
    if (last) return;
    if (fault.empty()) fault = found;
    if (answered % on_devices != 0) return;
    if (first && mark.time - first->time >= Duration(options.seconds)) last = mark;
    if (!first) first = mark;
  };

  std::unique_lock lock(mutex);
  while (!last && fault.empty()) {
    changed.wait(lock, [&] { return sent - answered <= on_devices + on_devices / 2; });
    sent++;
    lock.unlock();
    Request call = exchanges.call;
    call.stop = stop.get_token();
    evaluator.submit(std::move(call), record);
    lock.lock();
  }
  lock.unlock();
  stop.request_stop();
  lock.lock();
  changed.wait(lock, [&] { return answered == sent; });
  if (!first || !last || !fault.empty()) throw std::runtime_error(fault);
  const auto jobs = static_cast<double>((last->answered - first->answered) * options.call_size);
  return {jobs / Duration(last->time - first->time).count(),
          jobs * CLOCKS_PER_SEC / static_cast<double>(last->cpu_time - first->cpu_time)};
}

void measure(Options options) {
  const Exchanges exchanges(options);
  options.engine.sets = {options.set};
  const GpuFinder find_gpus = options.is_stand_in ? stand_in_gpu : GpuFinder();
  std::optional<Engine> engine;
  std::optional<Server> server;
  std::optional<Client> client;
  const auto start = Clock::now();
  if (options.is_in_process) {
    engine.emplace(options.engine, find_gpus);
  } else {
    server.emplace(ServerOptions{
        .listen = {"127.0.0.1:0"}, .metrics_listen = "", .engine = options.engine, .find_gpus = find_gpus});
    client.emplace(server->address(), TlsOptions{}, "");
  }
  const Duration start_up = Clock::now() - start;
  const EngineInfo info = engine ? engine->info() : client->info();
  const Rate rate =
      steady_rate(engine ? static_cast<Evaluator&>(*engine) : *client, info, exchanges, options);
  std::printf("%s: %.0f derives a second %s, on %s\n  %.0f for each second of CPU time\n",
              options.set.c_str(), rate.per_second, engine ? "in process" : "through gRPC",
              info.backend.c_str(), rate.per_cpu_second);
  std::fflush(stdout);
#ifdef WARPSIDE_CUDA
  if (options.is_stand_in) return;
  std::printf("  start-up, with tuning and the known-answer test: %.2f s\n  device memory in use: %zu MiB\n",
              start_up.count(), device_bytes_in_use() >> 20);
  client.reset();
  server.reset();
  engine.reset();
  const double kernel_only = kernel_only_rate(exchanges.call, options.engine);
  std::printf("  kernel-only, on the first GPU: %.0f a second; the stream reaches %.0f%% of that\n",
              kernel_only, 100 * rate.per_second / kernel_only);
#else
  static_cast<void>(start_up);
#endif
}

int run(int argc, char** argv) {
  CLI::App app("Measures derives a second in a steady stream of calls, and checks every secret.");
  Options options;
  const std::map<std::string, GpuMultiplier> multipliers{
      {"integer", GpuMultiplier::kInteger}, {"fp64", GpuMultiplier::kFp64}, {"mixed", GpuMultiplier::kMixed}};
  app.add_option("--params", options.set)->required();
  app.add_flag("--stand-in", options.is_stand_in, "In place of the GPUs, a device that takes no time");
  app.add_flag("--in-process", options.is_in_process, "Call the library, and not a server in this process");
  app.add_option("--seconds", options.seconds, "The least time to measure for")->capture_default_str();
  app.add_option("--call-size", options.call_size)
      ->check(CLI::Range(size_t{1}, kMaxItemsPerCall))
      ->capture_default_str();
  app.add_option("--max-batch", options.engine.max_batch);
  app.add_option("--gpu-multiplier", options.engine.gpu_multiplier)
      ->transform(CLI::CheckedTransformer(multipliers));
  app.add_option("--gpu-registers", options.engine.gpu_registers);
  app.add_option("--gpu-block", options.engine.gpu_block);
  CLI11_PARSE(app, argc, argv);
  measure(options);
  return 0;
}

}  // namespace
}  // namespace warpside::bench

int main(int argc, char** argv) try {
  return warpside::bench::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "stream_bench: %s\n", error.what());
  return 1;
}
