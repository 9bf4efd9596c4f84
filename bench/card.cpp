#include "bench/card.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "host/crews.h"
#include "host/cuda/cuda_device.h"
#include "host/task.h"
#include "params/embedded.h"

namespace warpside::bench {

double kernel_only_rate(const Request& request, const EngineOptions& options) {
  const std::vector<Crew> crews = hire_gpu_crews(options);
  auto& device = dynamic_cast<CudaDevice&>(*crews[0].devices[0]);
  const Task task(kCatalog, request);
  std::vector<Job> jobs(std::min(device.jobs_at_once(task.plan()), kStreamsPerGpu * crews[0].profile.most));
  for (size_t i = 0; i < jobs.size(); i++) {
    if (Result result; !task.start(i, system_random, jobs[i], result))
      throw std::runtime_error(result.status.message);
  }
  const size_t all_warps = (jobs.size() + kWarpSize - 1) / kWarpSize;
  double seconds = 0;
  while (true) {
    std::vector<Job*> next = pointers_to<Job>(jobs);
    keep_earliest(next);
    if (next.empty()) return static_cast<double>(jobs.size()) / seconds;
    const size_t warps = std::min(device.advance(task.plan(), next), all_warps);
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
