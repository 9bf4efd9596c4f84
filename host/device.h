#pragma once

#include <span>

#include "kernels/isogeny/job.h"
#include "params/plan.h"

namespace warpside {

// One CPU thread or one CUDA stream. It serves one caller at a time.
class Device {
 public:
  virtual ~Device() = default;

  // Runs the jobs until none is running, and keeps no secret afterwards. Throws if the device fails;
  // the jobs are then meaningless. The plan must outlive the device.
  virtual void run(const Plan& plan, std::span<Job> jobs) = 0;
};

}  // namespace warpside
