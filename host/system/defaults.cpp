// What EngineOptions takes from the operating system by default.
#include <unistd.h>

#include <cstdio>

#include "warpside/engine_options.h"

namespace warpside {

// libsodium's own source aborts the process when it fails, which would cost every other job its result.
bool system_random(std::span<uint8_t> bytes) { return getentropy(bytes.data(), bytes.size()) == 0; }

void print_warning(std::string_view warning) {
  std::fprintf(stderr, "warpside: %.*s\n", static_cast<int>(warning.size()), warning.data());
}

}  // namespace warpside
