#include "warpside/operations.h"

#include <stdexcept>
#include <utility>

#include "host/actions/workload.h"
#include "host/devices/cpu/cpu_device.h"
#include "host/devices/cpu/cpu_group.h"
#include "host/scheduler/worker.h"
#include "host/system/thread.h"
#include "kernels/fp_cpu/counting.h"

namespace warpside {
namespace {

void require_ok(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message);
}

}  // namespace

OperationCounts count_operations(Request request, const EngineOptions& options) {
  const CpuBackend& backend = cpu_backend(options.backend);
  const auto lanes = static_cast<int>(backend.kernels.of<Actions>()[0].lanes);
  const Actions actions({}, lanes);
  require_ok(actions.check(request));
  const double per_item = lanes / static_cast<double>(request.items());
  Queue queue({kMaxItemsPerCall}, {{cpu_profile(backend, options), 1}});
  Response response;
  queue.push(std::make_shared<Call>(actions.task_for(std::move(request)), [&](Response done) {
    response = std::move(done);
    queue.close({Code::kUnavailable, "the count is over"});
  }));
  CpuDevice device(backend.kernels);
  Tally counted{};
  {
    const Thread worker([&] {
      Worker(queue, 0, device, backend.name, {options.random, options.on_batch, options.on_warning}).work();
      counted = tally;
    });
  }
  require_ok(response.status);
  for (const Result& result : response.results) require_ok(result.status);
  return {per_item * static_cast<double>(counted.multiplications()),
          per_item * static_cast<double>(counted.squares), lanes,
          per_item * static_cast<double>(counted.products + counted.squares + counted.dots)};
}

}  // namespace warpside
