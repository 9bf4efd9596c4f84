// The workloads that devices run. A new one joins this list, and needs a kernel for CPUs (cpu/make_kernels.h)
// and one for GPUs (cuda/make_kernels.cuh).
#pragma once

#include <tuple>

#include "host/actions/workload.h"
#include "host/chains/workload.h"

namespace warpside {

template <class... W>
struct WorkloadList {
  template <template <class> class Part>
  using Each = std::tuple<Part<W>...>;

  template <template <class> class Part>
  static Each<Part> make_each(const auto&... arguments) {
    return {Part<W>(arguments...)...};
  }

  // Calls the template `call` for the workload of the program.
  static void with_workload_of(const Program& program, auto call) {
    ((program.workload == W::kName ? call.template operator()<W>() : void()), ...);
  }
};

using Workloads = WorkloadList<Actions, Chains>;

}  // namespace warpside
