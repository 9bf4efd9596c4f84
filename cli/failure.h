// How the command ends when it cannot run.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace warpside::cli {

inline constexpr int kCouldNotRun = 2;

// Errors quote arguments, and a key may have been given as one. So this replaces whatever is long enough to
// be a key in hex or in decimal.
std::string without_keys(std::string_view message);

// Its message, without keys.
std::string cause_of(const std::exception& error);

// Makes a failed allocation, or a library's abort, end the process with a message and kCouldNotRun.
void exit_when_resources_run_out();

}  // namespace warpside::cli
