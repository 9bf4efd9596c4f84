// The executor, compiled for one field on one CPU back end.
#pragma once

#include <array>
#include <span>

#include "host/shapes.h"
#include "kernels/isogeny/job.h"

namespace warpside {

struct CpuKernel {
  int lanes;
  // Advances `lanes` distinct jobs by a round.
  void (*advance)(const Plan& plan, Job* const* jobs);
  CostModel costs;
};

// By field. The counting kernels do the same work, and add it to this thread's tally.
struct CpuKernels {
  std::span<const CpuKernel> plain;
  std::span<const CpuKernel> counting;
};

extern const CpuKernels kPortableKernels;
extern const CpuKernels kIfmaKernels;  // Exists only on x86-64.

}  // namespace warpside
