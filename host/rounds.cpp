#include "host/rounds.h"

#include <algorithm>
#include <array>

#include "warpside/bytes.h"

namespace warpside {

void keep_earliest(std::vector<ActionJob*>& jobs) {
  const auto progress = [](const ActionJob* job) { return is_preparing(*job) ? -1 : job->round; };
  std::erase_if(jobs, [](const ActionJob* job) { return !is_running(*job); });
  if (jobs.empty()) return;
  const int earliest = progress(std::ranges::min(jobs, {}, progress));
  std::erase_if(jobs, [&](const ActionJob* job) { return progress(job) != earliest; });
}

std::vector<PackRange> cut_packs(std::span<ActionJob* const> jobs, uint32_t lanes) {
  std::array<uint32_t, kPhases> counts{};
  for (const ActionJob* job : jobs) counts[phase_of(*job)]++;
  std::vector<PackRange> packs;
  uint32_t first = 0;
  for (const uint32_t count : counts) {
    for (uint32_t i = 0; i < count; i += lanes) packs.push_back({first + i, std::min(lanes, count - i)});
    first += count;
  }
  return packs;
}

std::vector<ChainJob*> sorted_by_shape(std::span<ChainJob* const> jobs) {
  std::vector<ChainJob*> sorted(jobs.begin(), jobs.end());
  std::ranges::stable_sort(sorted, {}, &ChainJob::shape);
  return sorted;
}

std::vector<PackRange> cut_packs(std::span<ChainJob* const> sorted, uint32_t lanes) {
  std::vector<PackRange> packs;
  for (uint32_t i = 0; i < sorted.size(); i++) {
    if (i == 0 || packs.back().count == lanes || sorted[i]->shape != sorted[i - 1]->shape)
      packs.push_back({i, 0});
    packs.back().count++;
  }
  return packs;
}

void run_to_end(Device& device, const Plan& plan, std::span<ActionJob> jobs) {
  const ReleasesOnExit<Device, ActionJob> all{device, pointers_to(jobs)};
  while (true) {
    std::vector<ActionJob*> next = all.jobs;
    keep_earliest(next);
    if (next.empty()) break;
    device.advance(plan, next);
  }
  device.wipe();
  wipe_stack();
}

void run_to_end(Device& device, const ChainFieldData& tower, std::span<ChainJob> jobs) {
  const ReleasesOnExit<Device, ChainJob> all{device, pointers_to(jobs)};
  for (std::vector<ChainJob*> next = all.jobs;;) {
    std::erase_if(next, [](const ChainJob* job) { return !is_running(*job); });
    if (next.empty()) break;
    device.run_chains(tower, next);
  }
  device.wipe();
  wipe_stack();
}

[[gnu::noinline]] void wipe_stack() {
  // The scratch of square-root Velu, and half as much again for everything that calls it.
  std::array<uint8_t, 3 << 19> below;
  wipe(below.data(), below.size());
}

}  // namespace warpside
