// Cuts the jobs of a round into packs. This reads public fields alone.
#pragma once

#include <algorithm>
#include <cstdint>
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
  struct Count {
    decltype(W::pack_key(*jobs[0])) key;
    uint32_t size;
  };
  std::vector<Count> counts;  // by ascending key
  auto last = counts.end();   // Neighbours mostly agree.
  for (const auto* job : jobs) {
    const auto key = W::pack_key(*job);
    if (last == counts.end() || last->key != key) {
      last = std::ranges::lower_bound(counts, key, {}, &Count::key);
      if (last == counts.end() || last->key != key) last = counts.insert(last, {key, 0});
    }
    last->size++;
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
