// The settings of `serve`.
#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "cli/options.h"
#include "service/files.h"

namespace warpside::cli {
namespace {

void give(CLI::Option& option, const std::vector<std::string>& values, const std::string& source) {
  if (option.count() > 0) return;
  try {
    option.add_result(values);
    option.run_callback();
  } catch (const CLI::Error& error) {
    throw std::runtime_error(source + ": " + error.what());
  }
}

void read_environment(CLI::Option& option) {
  std::string name = "WARPSIDE_";
  for (const char c : option.get_single_name()) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread changes the environment.
  if (const char* value = std::getenv(name.c_str())) give(option, {value}, name);
}

// As CLI11 needs it: with line feeds, and with quotes around a value that starts with an IPv6 address, which
// would pass for an array.
std::string tidy(std::string text) {
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text);
  std::string tidied;
  for (std::string line; std::getline(lines, line); tidied += line + "\n") {
    const size_t equals = line.find('=');
    if (equals == std::string::npos) continue;
    const std::string value =
        std::string(LineParser(line.substr(equals + 1, line.find('#', equals) - equals - 1)).rest());
    if (value.starts_with('[') && value.find("]:") != std::string::npos &&
        value.find("]:") == value.find_first_not_of("0123456789abcdefABCDEF:.", 1))
      line.replace(equals + 1, std::string::npos, '"' + value + '"');
  }
  return tidied;
}

// The file may be a key's, given by mistake, so only what looks like a misspelt option is quoted.
std::string description_of(const std::string& name) {
  const bool is_word =
      name.size() <= 24 && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-_.") == std::string::npos;
  return is_word ? "'" + name + "'" : "a line that is no setting";
}

void read_config(CLI::App& command, const std::string& path) {
  const SecretText bytes = read_file(path, 1 << 20, Readers::kAnyone);
  std::istringstream lines(tidy(std::string(view_of(bytes))));
  for (const CLI::ConfigItem& item : CLI::ConfigTOML().from_config(lines)) {
    const std::string name = lower_case(item.fullname());
    CLI::Option* option = command.get_option_no_throw("--" + name);
    if (option == nullptr || name == "config" || name == "help") {
      throw std::runtime_error(path +
                               ": only the options of `warpside serve --help` can be set, as NAME = VALUE, " +
                               "without sections; the file has " + description_of(name));
    }
    give(*option, item.inputs, path);
  }
}

}  // namespace

void add_serve_options(CLI::App& command, ServerOptions& options) {
  using std::chrono::seconds;
  const auto add_path = [&](const std::string& name, auto& value, const std::string& type,
                            const std::string& help) {
    return command.add_option(name, value, help)->type_name(type);
  };
  command.add_option("--config", "Read settings from lines of NAME = VALUE")->type_name("FILE");
  add_path("--listen", options.listen, "ADDRESS,...", "HOST:PORT or unix:PATH (default: 127.0.0.1:50051)")
      ->delimiter(',');
  add_path("--metrics-listen", options.metrics_listen, "HOST:PORT",
           "Where to serve Prometheus metrics (default: 127.0.0.1:9464); '' for nowhere");
  add_path("--health-listen", options.health_listen, "HOST:PORT",
           "Also serve gRPC health there, without TLS");
  add_path("--keys", options.keys, "FOLDER", "Hold the keys of its files NAME.key");
  add_tls_options(command, options.tls, "clients");
  add_path("--params", options.engine.sets, "SET,...", "Serve only these sets (default: all)")
      ->delimiter(',');
  add_engine_options(command, options.engine);
  add_time_option<std::chrono::microseconds>(command, "--max-delay-us", options.engine.max_delay,
                                             3'600'000'000,
                                             "How long an item may wait for its batch to fill (default: 0)");
  command
      .add_option("--max-queue", options.engine.max_queue,
                  "Items that may wait (default: 65536, more with GPUs)")
      ->transform(decimal(1, 1 << 30));
  add_time_option<seconds>(
      command, "--max-wait-s", options.engine.max_wait, 86'400,
      "Refuse a call with more work than this ahead of it (default: 30); 0 for no limit");
  command
      .add_option("--max-connections", options.max_connections,
                  "Open connections (default: 1024, or fewer under `ulimit -n`)")
      ->transform(decimal(1, 1 << 20));
  add_time_option<seconds>(command, "--max-connection-age-s", options.max_connection_age, 86'400,
                           "Ask clients to connect again after this (default: 300); 0 for never");
  add_time_option<seconds>(command, "--drain-delay-s", options.drain_delay, 3'600,
                           "After SIGTERM, go on taking calls for this long (default: 0)");
  command.footer(
      "Each option can also be set in the environment, as in WARPSIDE_MAX_WAIT_S=5, or in the file of "
      "--config.\n"
      "A flag beats the environment, which beats the file.");
}

// CLI11's own ways put the file before the environment, and some versions pass over a bad variable.
void complete_serve_options(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    if (option != command.get_help_ptr()) read_environment(*option);
  }
  if (command.count("--config") > 0) read_config(command, command["--config"]->as<std::string>());
}

}  // namespace warpside::cli
