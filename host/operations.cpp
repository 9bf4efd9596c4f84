#include "warpside/operations.h"

#include <stdexcept>
#include <utility>

#include "host/cpu/cpu_device.h"
#include "host/crews.h"
#include "host/worker.h"
#include "kernels/fp_cpu/counting.h"
#include "params/embedded.h"

namespace warpside {
namespace {

void require(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message);
}

}  // namespace

OperationCounts count_operations(Request request, const EngineOptions& options) {
  require(Task::check(kCatalog, request));
  const auto kernels = cpu_kernels(options.backend).counting;
  const int lanes = kernels[0].lanes;
  const double per_item = lanes / static_cast<double>(request.items());
  CpuDevice device(kernels);
  Appetite appetite{.most = options.max_batch > 0 ? options.max_batch : kDefaultCpuBatch, .multiple = 1};
  Queue queue(kMaxItemsPerCall, {});
  Response response;
  queue.push(std::make_shared<Queue::Call>(Task(kCatalog, std::move(request)),
                                           [&](Response done) { response = std::move(done); }));
  tally = {};
  while (queue.size() > 0) {
    const Queue::Batch batch = queue.take(appetite);
    run_batch(queue, batch, device, options.random);
    queue.finish(batch);
  }
  require(response.status);
  for (const Result& result : response.results) require(result.status);
  return {per_item * static_cast<double>(tally.multiplications()),
          per_item * static_cast<double>(tally.squares), lanes};
}

}  // namespace warpside
