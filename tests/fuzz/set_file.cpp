// Any text is refused with a short cause, or else describes a set that the kernels' tables have room for.
#include "host/actions/set_file.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "params/embedded.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr size_t kLongestCause = 400;
  warpside::SetDescription set;
  try {
    set = warpside::parse_set_file(std::string(data, data + size), "fuzzed", warpside::kCatalog.fields);
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).size() > kLongestCause) std::abort();
    return 0;
  }
  const auto is_group = [&](size_t group) { return group < set.group_sizes.size(); };
  const auto is_sound = [&](const warpside::Strategy& round) {
    return round.steps.size() == round.depths.size() && std::ranges::all_of(round.steps, is_group);
  };
  if (std::ssize(set.primes) > warpside::kMaxPrimes || set.group_bounds.size() != set.group_sizes.size() ||
      std::reduce(set.group_sizes.begin(), set.group_sizes.end()) != std::ssize(set.primes) ||
      std::ssize(set.rounds) > warpside::kMaxRounds || !std::ranges::all_of(set.rounds, is_sound))
    std::abort();
  return 0;
}
