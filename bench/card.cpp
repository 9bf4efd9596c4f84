#include "bench/card.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "host/actions/action_task.h"
#include "host/devices/cuda/cuda_device.h"
#include "host/devices/cuda/find_gpus.h"
#include "host/devices/cuda/gpu_profile.h"
#include "host/devices/cuda/runtime.h"
#include "host/workload/direct_run.h"
#include "params/embedded.h"

namespace warpside::bench {

double kernel_only_rate(const Request& request, const EngineOptions& options) {
  const std::vector<DeviceGroup> groups = find_cuda_gpus(options);
  auto& device = dynamic_cast<CudaDevice&>(*groups[0].devices[0]);
  const ActionTask task(kCatalog, request);
  std::vector<ActionJob> jobs(
      std::min(device.jobs_at_once(task.plan()), kStreamsPerGpu * groups[0].profile.largest_batch));
  for (size_t i = 0; i < jobs.size(); i++) {
    if (Result result; !start_job(task, i, system_random, jobs[i], result))
      throw std::runtime_error(result.status.message);
  }
  const size_t all_warps = (jobs.size() + kWarpSize - 1) / kWarpSize;
  double seconds = 0;
  while (true) {
    const std::vector<void*> next = next_round<Actions>(jobs);
    if (next.empty()) return static_cast<double>(jobs.size()) / seconds;
    const size_t warps = std::min(device.advance(task.kind().program, next), all_warps);
    seconds += device.kernel_time().count() * static_cast<double>(warps) / static_cast<double>(all_warps);
  }
}

size_t device_bytes_in_use() {
  size_t available = 0;
  size_t total = 0;
  cuda::check(cudaMemGetInfo(&available, &total), "ask for its free memory");
  return total - available;
}

}  // namespace warpside::bench
