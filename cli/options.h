// Options that several commands take.
#pragma once

#include <CLI/CLI.hpp>
#include <chrono>
#include <string>
#include <vector>

#include "cli/session.h"
#include "service/server.h"

namespace warpside::cli {

// CLI11 would read 010 as eight, and take a negative count for a huge one.
CLI::Validator decimal(long least, long most);

// A whole number of Unit, up to `most`.
template <class Unit, class Duration>
CLI::Option* add_time_option(CLI::App& command, const std::string& name, Duration& time, long most,
                             const std::string& help) {
  return command
      .add_option_function<long>(
          name, [&time](long count) { time = Unit(count); }, help)
      ->transform(decimal(0, most));
}

std::vector<CLI::Option*> add_engine_options(CLI::App& command, EngineOptions& engine);
// `other_side` is "clients" or "the server".
std::vector<CLI::Option*> add_tls_options(CLI::App& command, TlsOptions& tls, const std::string& other_side);
// Returns --server, which the others need.
CLI::Option* add_server_options(CLI::App& command, Target& target);

// From serve_options.cpp.
void add_serve_options(CLI::App& command, ServerOptions& options);
// Gives each option that the command line left out its value from the environment, or else from the file
// of --config. Throws std::runtime_error.
void complete_serve_options(CLI::App& command);

}  // namespace warpside::cli
