// Which jobs run in a round, and in which packs. This reads public fields alone.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/scheduler/device.h"

namespace warpside {

// Of jobs that belong together, keeps the running ones that are furthest behind. The others wait for
// them: to go ahead in thin packs would cost more.
void keep_earliest(std::vector<ActionJob*>& jobs);

// Positions among jobs that are sorted by regrouping_key.
struct PackRange {
  uint32_t first;
  uint32_t count;
};

// Packs of up to `lanes` running jobs, each of one phase, so that no lane has to sit a round out.
std::vector<PackRange> cut_packs(std::span<ActionJob* const> jobs, uint32_t lanes);

// Chains that can share a pack have one shape.
std::vector<ChainJob*> sorted_by_shape(std::span<ChainJob* const> jobs);
std::vector<PackRange> cut_packs(std::span<ChainJob* const> sorted, uint32_t lanes);

template <class J>
std::vector<J*> pointers_to(std::span<J> jobs) {
  std::vector<J*> pointers;
  pointers.reserve(jobs.size());
  for (J& job : jobs) pointers.push_back(&job);
  return pointers;
}

// Takes jobs back from a device that may keep them, even if it fails.
template <class Keeper, class J>
struct ReleasesOnExit {
  Keeper& keeper;
  std::vector<J*> jobs;

  ~ReleasesOnExit() { keeper.release(std::span<J* const>(jobs)); }
};

// These run rounds until no job is running, and wipe the device and the stack.
void run_to_end(Device& device, const Plan& plan, std::span<ActionJob> jobs);
void run_to_end(Device& device, const ChainFieldData& tower, std::span<ChainJob> jobs);

// Wipes what the functions called so far left on this thread's stack.
void wipe_stack();

}  // namespace warpside
