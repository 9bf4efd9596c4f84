#pragma once

#include <cstddef>
#include <span>

#include "kernels/chain/job.h"
#include "kernels/isogeny/job.h"
#include "params/plan.h"

namespace warpside {

// One CPU thread or one CUDA stream. It serves one caller at a time. Its functions throw if it fails; the
// jobs are then meaningless.
//
// A device may keep a running job in its own memory. Until that job ends or is released, it must stay at its
// address and go to no other device, and only its JobSummary is up to date.
class Device {
 public:
  virtual ~Device() = default;

  // Does what must precede the first job in a field, which may take seconds. Returns whether that included a
  // known-answer test.
  virtual bool prepare(const Plan& /*plan*/) { return false; }
  virtual bool prepare(const ChainFieldData& /*tower*/) { return false; }

  // Regroups these running jobs into packs, and advances each by a round, or by a part of a long one. Returns
  // the number of packs. The plan must outlive the device.
  virtual size_t advance(const Plan& plan, std::span<ActionJob* const> jobs) = 0;

  // Likewise for waiting chains, which have one round, and share a pack only with others of their shape.
  virtual size_t run_chains(const ChainFieldData& tower, std::span<ChainJob* const> jobs) = 0;

  // Forgets running jobs that nobody waits for. These never throw.
  virtual void release(std::span<ActionJob* const> /*jobs*/) {}
  virtual void release(std::span<ChainJob* const> /*jobs*/) {}

  // Wipes what its rounds have left anywhere but on this thread's stack and in the jobs that it keeps.
  virtual void wipe() {}
};

}  // namespace warpside
