#include "warpside/operations.h"

#include <stdexcept>
#include <utility>

#include "host/devices/cpu/cpu_device.h"
#include "host/devices/find_devices.h"
#include "host/scheduler/worker.h"
#include "host/actions/action_task.h"
#include "host/system/thread.h"
#include "kernels/fp_cpu/counting.h"
#include "params/embedded.h"

namespace warpside {
namespace {

void require(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message);
}

}  // namespace

OperationCounts count_operations(Request request, const EngineOptions& options) {
  require(ActionTask::check(kCatalog, request));
  const CpuKernels& kernels = cpu_kernels(options.backend);
  const int lanes = kernels.counting[0].lanes;
  const double per_item = lanes / static_cast<double>(request.items());
  Queue queue({kMaxItemsPerCall}, {{cpu_profile(kernels, options), 1}});
  Response response;
  queue.push(std::make_shared<Call>(ActionTask(kCatalog, std::move(request)), [&](Response done) {
    response = std::move(done);
    queue.close({Code::kUnavailable, "the count is over"});
  }));
  CpuDevice device(kernels.counting);
  Tally counted{};
  {
    const Thread worker([&] {
      Worker(queue, 0, device, kernels.name, options).work();
      counted = tally;
    });
  }
  require(response.status);
  for (const Result& result : response.results) require(result.status);
  return {per_item * static_cast<double>(counted.multiplications()),
          per_item * static_cast<double>(counted.squares), lanes,
          per_item * static_cast<double>(counted.products + counted.squares + counted.dots)};
}

}  // namespace warpside
