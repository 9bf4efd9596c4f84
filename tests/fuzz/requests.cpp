// Takes any bytes the way of a call, short of the rounds: parsing, the checks of the whole and of each
// item, and the response. A StreamRequest holds the request of every other method of its service.
#include <algorithm>
#include <cstdlib>

#include "host/actions/action_task.h"
#include "host/chains/chain_task.h"
#include "params/chain_fields.h"
#include "params/embedded.h"
#include "service/message_bytes.h"
#include "service/wire.h"

namespace warpside {
namespace {

template <class Method>
void start_chains(const uint8_t* data, size_t size) {
  typename Method::In message;
  if (!message.ParseFromArray(data, static_cast<int>(size))) return;
  const Request request = wire::take_request<Method>(message);
  if (!Chains(kChainFields).check(request).ok()) return;
  const ChainTask task(kChainFields, request);
  for (size_t i = 0; i < std::min<size_t>(request.items(), 4); i++) {
    ChainJob job{};
    if (Result result; start_job(task, i, {}, job, result) != (job.outcome == ChainOutcome::kWaiting))
      std::abort();
  }
}

}  // namespace
}  // namespace warpside

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace warpside;
  static google::protobuf::LogSilencer quiet;
  start_chains<wire::Chain>(data, size);
  start_chains<wire::Dual>(data, size);
  start_chains<wire::Compress>(data, size);
  start_chains<wire::Decompress>(data, size);
  v1::StreamRequest message;
  const grpc::Slice slice(data, size);
  grpc::ByteBuffer bytes(&slice, 1);
  const wire::MessageScan scan = wire::scan_message(*v1::StreamRequest::descriptor(), bytes);
  if (!scan.status.ok() || !wire::parse(bytes, message).ok()) return 0;
  if (scan.id != message.id()) std::abort();
  const std::optional<Request> request = wire::take_stream_request(message);
  if (!request) return 0;

  Response response{Actions(kCatalog).check(*request)};
  if (response.status.ok()) {
    const ActionTask task(kCatalog, *request);
    const auto random = [](std::span<uint8_t> /*bytes*/) { return true; };
    ActionJob job{};
    if (const auto preceding = task.preceding_task()) {
      Result verdict;
      if (preceding->start_items(0, {&verdict, 1}, random)->after_round().running !=
          (verdict.status.ok() ? 1 : 0))
        std::abort();
    }
    response.results.resize(std::min<size_t>(request->items(), 4));
    for (size_t i = 0; i < response.results.size(); i++) {
      job = {};
      const bool starts = start_job(task, i, random, job, response.results[i]);
      if (starts != is_running(job) || starts != response.results[i].status.ok()) std::abort();
      if (!(task.cost_of_item() > 0) || *std::ranges::max_element(job.debt) > kMaxBound) std::abort();
    }
  }
  const v1::StreamResponse answer = wire::stream_response(message.id(), message.call_case(), response);
  if (!v1::StreamResponse().ParseFromString(answer.SerializeAsString())) std::abort();
  return 0;
}
