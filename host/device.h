#pragma once

#include <cstddef>
#include <span>

#include "kernels/chain/job.h"
#include "kernels/isogeny/job.h"
#include "params/plan.h"

namespace warpside {

// One CPU thread or one CUDA stream. It serves one caller at a time, and keeps no job between rounds.
// Its functions throw if it fails; the jobs are then meaningless.
class Device {
 public:
  virtual ~Device() = default;

  // Regroups these running jobs into packs, and advances each by a round. Returns the number of packs.
  // The plan must outlive the device.
  virtual size_t advance(const Plan& plan, std::span<Job* const> jobs) = 0;

  // Runs these waiting chains to their ends, in packs of one shape. Returns the number of packs.
  virtual size_t run_chains(const TowerData& tower, std::span<ChainJob* const> jobs) = 0;

  // Wipes what its rounds have left anywhere but on this thread's stack.
  virtual void wipe() {}
};

}  // namespace warpside
