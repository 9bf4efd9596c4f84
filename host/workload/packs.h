// Cuts the jobs of a round into packs. This reads public fields alone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace warpside {

// Positions among jobs that are in the order of sort_for_packs.
struct PackRange {
  uint32_t first;
  uint32_t count;
};

// Packs of up to `lanes` running jobs with equal keys. The jobs need not be in that order yet, since a GPU
// may sort them itself.
template <class W>
std::vector<PackRange> cut_packs(std::span<typename W::Job* const> jobs, uint32_t lanes) {
  std::map<decltype(W::pack_key(*jobs[0])), uint32_t> counts;
  auto last = counts.end();  // Neighbours mostly agree.
  for (const auto* job : jobs) {
    const auto key = W::pack_key(*job);
    if (last == counts.end() || last->first != key) last = counts.try_emplace(key).first;
    last->second++;
  }
  std::vector<PackRange> packs;
  uint32_t first = 0;
  for (const auto& [key, count] : counts) {
    for (uint32_t i = 0; i < count; i += lanes) packs.push_back({first + i, std::min(lanes, count - i)});
    first += count;
  }
  return packs;
}

}  // namespace warpside
