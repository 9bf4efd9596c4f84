// A workload's executor, compiled for one width or fixed field on one CPU back end.
#pragma once

#include <cstddef>
#include <span>

#include "host/devices/cpu/time_slice.h"
#include "host/devices/workloads.h"

namespace warpside {

template <class W>
struct CpuKernel {
  size_t lanes;
  // Advances `lanes` distinct jobs with one pack_key by a round, and returns whether it paused before the
  // end. The trail has room for their trail_size, and is aligned to 64 bytes.
  bool (*advance)(const typename W::Parameters&, typename W::Job* const* jobs, void* trail, const TimeSlice&);
  size_t stack_bytes;  // the most that it uses
  size_t saved_bytes;
  size_t trail_element_bytes;
  CostModel costs;
  // For a kernel of one lane: up to so many jobs take it less time than their pack takes a wider one.
  size_t jobs_in_time_of_pack;
};

template <class W>
using CpuKernelsByField = std::span<const CpuKernel<W>>;

// It need not have every workload.
struct CpuKernels {
  Workloads::Each<CpuKernelsByField> tables{};

  template <class W>
  [[nodiscard]] CpuKernelsByField<W> of() const {
    return std::get<CpuKernelsByField<W>>(tables);
  }
};

}  // namespace warpside
