// The load command.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "cli/session.h"

namespace warpside::cli {

struct LoadOptions {
  std::vector<std::string> mix;  // SET[:OPERATION][=WEIGHT]
  // One stage for each entry of either: calls a second in an open loop, or calls in flight in a closed one.
  std::vector<size_t> rates;
  std::vector<size_t> concurrencies;
  std::chrono::seconds duration{10};
  std::chrono::milliseconds timeout{10'000};
  size_t call_size = 1;
  std::string held_key;
  bool json = false;
  std::string plot;
};

// Returns false if any answer was wrong, or any call failed other than by refusal or lateness.
bool load(const Target& target, const LoadOptions& options);

}  // namespace warpside::cli
