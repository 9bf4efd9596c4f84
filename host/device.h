#pragma once

#include <functional>
#include <span>

#include "kernels/isogeny/job.h"
#include "params/plan.h"

namespace warpside {

// One CPU thread or one CUDA stream. It serves one caller at a time.
class Device {
 public:
  virtual ~Device() = default;

  // Runs the jobs until none is running, or until is_wanted() fails between two rounds, and keeps no
  // secret afterwards. Throws if the device fails; the jobs are then meaningless. The plan must
  // outlive the device.
  virtual void run_while(const Plan& plan, std::span<Job> jobs, const std::function<bool()>& is_wanted) = 0;

  void run(const Plan& plan, std::span<Job> jobs) {
    run_while(plan, jobs, [] { return true; });
  }
};

}  // namespace warpside
