// The command line of `warpside`.
#include <CLI/CLI.hpp>
#include <charconv>
#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <string>

#include "cli/commands.h"

namespace warpside::cli {
namespace {

constexpr int kSomeLineFailed = 1;
constexpr int kCouldNotRun = 2;

constexpr const char* kStreamingHelp = R"(
Reads one job a line on standard input, and prints one result a line, in order. Values are hex,
separated by spaces, and blank lines are skipped. A bad line prints "error: CAUSE" in its place and
the rest go on. The exit status is 1 if any line failed, and 2 if the command could not run.)";

const std::map<std::string, Backend> kBackends{{"auto", Backend::kAuto},
                                               {"cuda", Backend::kCuda},
                                               {"avx512", Backend::kAvx512},
                                               {"avx2", Backend::kAvx2},
                                               {"portable", Backend::kPortable}};

const std::map<std::string, GpuMultiplier> kMultipliers{
    {"auto", GpuMultiplier::kAuto}, {"integer", GpuMultiplier::kInteger}, {"fp64", GpuMultiplier::kFp64}};

const std::map<std::string, Operation> kOperations{
    {"keygen", Operation::kGenerate},   {"pubkey", Operation::kPublicKey},
    {"validate", Operation::kValidate}, {"derive", Operation::kDerive},
    {"act", Operation::kAct},           {"act-public-vartime", Operation::kActPublicVartime}};

// CLI11 would read 010 as eight, and take a negative count for a huge one.
CLI::Validator decimal(long least, long most) {
  const auto range = std::to_string(least) + " to " + std::to_string(most);
  return {[=](std::string& text) {
            long value = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
            if (error != std::errc() || *end != '\0' || value < least || value > most) {
              return "'" + text + "' is not a whole number from " + range;
            }
            text = std::to_string(value);
            return std::string();
          },
          ""};
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", WARPSIDE_VERSION);
    app_.require_subcommand(1);
    app_.get_formatter()->column_width(34);
    add_serve();
    add_server_option(add("params", "List the parameter sets", [this] { return print_sets(job_.target); }));
    add_key_commands();
    add_raw_actions();
    add_convert();
    add_bench();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kCouldNotRun;
    }
    return chosen_() ? 0 : kSomeLineFailed;
  }

 private:
  CLI::App& add(const std::string& name, const std::string& description,
                const std::function<bool()>& command) {
    return *app_.add_subcommand(name, description)->callback([this, command] { chosen_ = command; });
  }

  static void add_set_option(CLI::App& command, std::string& set) {
    command.add_option("--params", set, "The parameter set; see `warpside params`")
        ->type_name("SET")
        ->required();
  }

  CLI::Option* add_server_option(CLI::App& command) {
    return command.add_option("--server", job_.target.server, "Use the server at this loopback address")
        ->type_name("HOST:PORT");
  }

  static std::vector<CLI::Option*> add_engine_options(CLI::App& command, EngineOptions& engine) {
    const auto set_backend = [&engine](const std::string& name) { engine.backend = kBackends.at(name); };
    const auto set_multiplier = [&engine](const std::string& name) {
      engine.gpu_multiplier = kMultipliers.at(name);
    };
    return {
        command
            .add_option_function<std::string>("--backend", set_backend, "What to compute on (default: auto)")
            ->check(CLI::IsMember(kBackends)),
        command.add_option("--threads", engine.threads, "CPU workers (default: one for each CPU)")
            ->transform(decimal(1, 4096)),
        command
            .add_option("--max-batch", engine.max_batch,
                        "Jobs in a batch (default: 64; 256 for each SM of a GPU)")
            ->transform(decimal(1, 1 << 20)),
        command.add_option("--gpu-block", engine.gpu_block, "Threads in a CUDA block (default: measured)")
            ->transform(decimal(32, 256)),
        command
            .add_option_function<std::string>("--gpu-multiplier", set_multiplier,
                                              "How a GPU multiplies (default: measured)")
            ->check(CLI::IsMember(kMultipliers))};
  }

  // Returns the --server option.
  CLI::Option* add_job_options(CLI::App& command) {
    add_set_option(command, job_.set);
    CLI::Option* server = add_server_option(command);
    for (CLI::Option* option : add_engine_options(command, job_.target.engine)) server->excludes(option);
    return server;
  }

  CLI::App& add_line_command(const std::string& name, const std::string& description,
                             const std::string& notes = "") {
    CLI::App& command = add(name, description, [this, name] {
      job_.operation = kOperations.at(name);
      return evaluate_lines(job_);
    });
    add_job_options(command);
    return *command.footer(notes + kStreamingHelp);
  }

  CLI::Option* add_bound_option(CLI::App& command) {
    return command
        .add_option("--bound", job_.bounds, "The most that an |exponent| may be: one, or one for each prime")
        ->type_name("B,...")
        ->delimiter(',')
        ->transform(decimal(0, 127));
  }

  void add_serve() {
    CLI::App& command =
        add("serve", "Serve gRPC on loopback until SIGINT or SIGTERM", [this] { return serve(server_); });
    command.add_option("--listen", server_.listen, "Where to serve calls; port 0 takes any free one")
        ->type_name("HOST:PORT")
        ->capture_default_str();
    command
        .add_option("--metrics-listen", server_.metrics_listen,
                    "Where to serve Prometheus metrics; '' for nowhere")
        ->type_name("HOST:PORT")
        ->capture_default_str();
    add_engine_options(command, server_.engine);
    const auto set_delay = [this](long delay) {
      server_.engine.max_delay = std::chrono::microseconds(delay);
    };
    command
        .add_option_function<long>("--max-delay-us", set_delay,
                                   "How long a job may wait for its batch to fill (default: 0)")
        ->transform(decimal(0, 3'600'000'000));
    command
        .add_option("--max-queue", server_.engine.max_queue,
                    "Jobs that may wait (default: 65536, more with GPUs)")
        ->transform(decimal(1, 1 << 30));
  }

  void add_key_commands() {
    CLI::App& keygen =
        add("keygen", "Print fresh pairs PRIVATE PUBLIC", [this] { return generate_keys(job_); });
    add_job_options(keygen);
    keygen.add_option("--count", job_.count, "How many (default: 1)")
        ->transform(decimal(0, 1'000'000'000'000));

    add_line_command("pubkey", "Read PRIVATE; print PUBLIC");
    CLI::App& derive = add_line_command("derive", "Read PRIVATE PEER_PUBLIC; print SHARED");
    derive.add_flag("--shake256", job_.shake256,
                    "Print SHAKE256 of the secret, as highctidh's Python dh() does");
    auto* key = derive.add_option("--private-key-file", job_.private_key_file,
                                  "Use this hex key for every line; read only PEER_PUBLIC");
    key->type_name("FILE");
    derive.add_option("--peer", job_.peer, "Use this peer for every line; read only PRIVATE")
        ->type_name("PUBLIC")
        ->excludes(key);
    add_line_command("validate", "Read PUBLIC; print valid, or invalid: CAUSE",
                     "An invalid key counts as a failed line.\n");
  }

  void add_raw_actions() {
    const std::string notes =
        "Exponents are decimal, one for each ascending prime. Without CURVE they act on A = 0.\n";
    add_bound_option(add_line_command("act", "Read secret e1,e2,... [CURVE]; print CURVE",
                                      notes + "The bound is public: never compute it from secret vectors.\n"))
        ->required();
    add_line_command("act-public-vartime", "Read public e1,e2,... [CURVE]; print CURVE",
                     notes + "This skips the dummy steps of `act`, so its time reveals the exponents.\n");
  }

  void add_convert() {
    CLI::App& command = add("convert", "Turn keys and curves into plain integers, and back",
                            [this] { return convert_lines(convert_); });
    add_set_option(command, convert_.set);
    const auto add_choice = [&](const std::string& name, bool& chosen, const std::string& no,
                                const std::string& yes, const std::string& help) {
      command
          .add_option_function<std::string>(
              name, [&chosen, yes](const std::string& value) { chosen = value == yes; }, help)
          ->check(CLI::IsMember({no, yes}))
          ->required();
    };
    add_choice("--kind", convert_.curves, "private-key", "curve",
               "As integers, e1,e2,... or the coefficient A");
    add_choice("--to", convert_.to_hex, "integers", "hex", "The form to print; the other is read");
    command.footer(kStreamingHelp);
  }

  void add_bench() {
    CLI::App& command = add("bench", "Time an operation on fresh keys, and check its results", [this] {
      job_.operation = kOperations.at(bench_.operation_name);
      return bench(job_, bench_);
    });
    CLI::Option* server = add_job_options(command);
    command.add_option("--operation", bench_.operation_name, "What to time")
        ->check(CLI::IsMember(kOperations))
        ->capture_default_str();
    command.add_option("--jobs", bench_.jobs, "How many (default: 256)")->transform(decimal(1, 10'000'000));
    add_bound_option(command);
    command.add_option("--call-size", bench_.call_size, "Jobs in a call (default: a batch for every worker)")
        ->transform(decimal(1, kMaxItemsPerCall));
    command
        .add_option("--concurrency", bench_.concurrency,
                    "Calls in flight (default: as many as the queue holds)")
        ->transform(decimal(1, 1 << 20));
    command
        .add_flag("--operations", bench_.count_operations,
                  "Also count multiplications and squarings for a job")
        ->excludes(server);
    command.add_flag("--same-key", bench_.same_key, "Give every job the same private key or vector");
    command.add_flag("--json", bench_.json, "Print one JSON object");
  }

  CLI::App app_{"Evaluates constant-time CSIDH group actions in batches, on GPUs and CPUs.", "warpside"};
  std::function<bool()> chosen_;
  ServerOptions server_;
  JobOptions job_;
  BenchOptions bench_;
  ConvertOptions convert_;
};

}  // namespace
}  // namespace warpside::cli

int main(int argc, char** argv) {
  try {
    return warpside::cli::CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "warpside: " << error.what() << '\n';
    return warpside::cli::kCouldNotRun;
  }
}
