// The executor, compiled for one field on one CPU back end.
#pragma once

#include <span>
#include <string_view>

#include "host/devices/cpu/time_slice.h"
#include "host/actions/shapes.h"
#include "kernels/chain/job.h"
#include "kernels/isogeny/job.h"

namespace warpside {

// For a back end of one lane: up to so many jobs take it less time than their pack takes a wider one.
template <class B>
constexpr size_t jobs_in_time_of_pack() {
  if constexpr (requires { B::kJobsInTimeOfPack; }) return B::kJobsInTimeOfPack;
  return 1;
}

struct CpuKernel {
  int lanes;
  // Advances `lanes` distinct jobs by a round, and returns whether it paused before the end.
  bool (*advance)(const Plan& plan, ActionJob* const* jobs, const TimeSlice& slice);
  size_t saved_bytes;
  CostModel costs;
  size_t jobs_in_time_of_pack;
};

struct CpuChainKernel {
  int lanes;
  size_t element_bytes;
  // Runs `lanes` distinct jobs of one shape, and returns whether it paused. The trail has room for that
  // shape's elements, aligned to 64 bytes.
  bool (*run)(const ChainFieldData& tower, ChainJob* const* jobs, void* trail, const TimeSlice& slice);
  size_t saved_bytes;
  size_t jobs_in_time_of_pack;
};

// By field. Each exists where its CpuKernels do.
extern const std::span<const CpuChainKernel> kPortableChains;
extern const std::span<const CpuChainKernel> kAvx2Chains;
extern const std::span<const CpuChainKernel> kIfmaChains;
extern const std::span<const CpuChainKernel> kIfmaLoneChains;

struct CpuKernels {
  std::string_view name;
  double seconds_per_product;  // of a pack at 512 bits, roughly
  // By field. The counting kernels do the same work, and add it to this thread's tally.
  std::span<const CpuKernel> plain;
  std::span<const CpuKernel> counting;
  const std::span<const CpuChainKernel>& chains;
};

extern const CpuKernels kPortableKernels;
// These exist only on x86-64.
extern const CpuKernels kAvx2Kernels;
extern const CpuKernels kIfmaKernels;
extern const std::span<const CpuKernel> kIfmaLoneKernels;

}  // namespace warpside
