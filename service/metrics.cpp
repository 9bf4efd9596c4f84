#include "service/metrics.h"

#include <utility>

namespace warpside {
namespace {

const std::map<Operation, std::string> kMethods{{Operation::kGenerate, "GenerateKeyPairs"},
                                                {Operation::kPublicKey, "DerivePublicKeys"},
                                                {Operation::kValidate, "ValidatePublicKeys"},
                                                {Operation::kDerive, "DeriveSharedSecrets"},
                                                {Operation::kAct, "Act"},
                                                {Operation::kActPublicVartime, "ActPublicVartime"}};

const std::map<Code, std::string> kCallOutcomes{{Code::kOk, "ok"},
                                                {Code::kUnknownSet, "unknown_set"},
                                                {Code::kBadRequest, "bad_request"},
                                                {Code::kTooLarge, "too_large"},
                                                {Code::kQueueFull, "queue_full"},
                                                {Code::kOverloaded, "overloaded"},
                                                {Code::kDeadlineExceeded, "deadline_exceeded"},
                                                {Code::kCancelled, "cancelled"},
                                                {Code::kUnavailable, "unavailable"}};

const std::map<Code, std::string> kItemOutcomes{{Code::kOk, "ok"},
                                                {Code::kWrongLength, "wrong_length"},
                                                {Code::kOutsideKeySpace, "outside_key_space"},
                                                {Code::kNonCanonicalCurve, "non_canonical_curve"},
                                                {Code::kSingularCurve, "singular_curve"},
                                                {Code::kOrdinaryCurve, "ordinary_curve"},
                                                {Code::kBaseCurveAsPeer, "base_curve_as_peer"},
                                                {Code::kRandomFailure, "random_failure"},
                                                {Code::kDeviceFailure, "device_failure"},
                                                {Code::kOutOfRounds, "out_of_rounds"}};

const prometheus::Histogram::BucketBoundaries kSizes{1, 2, 4, 8, 16, 32, 64, 256, 1024, 4096, 16384, 65536};
const prometheus::Histogram::BucketBoundaries kSeconds{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                                                       0.5,   1,      2.5,   5,    10,    30,   60};

auto counters(prometheus::Registry& registry, const std::string& name, const std::string& help,
              const std::map<Code, std::string>& outcomes) {
  auto& family = prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  std::map<Operation, std::map<Code, prometheus::Counter*>> counters;
  for (const auto& [operation, method] : kMethods) {
    for (const auto& [code, outcome] : outcomes) {
      counters[operation][code] = &family.Add({{"method", method}, {"outcome", outcome}});
    }
  }
  return counters;
}

auto& histograms(prometheus::Registry& registry, const std::string& name, const std::string& help) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
}

}  // namespace

Metrics::Metrics(std::function<size_t()> queued_items)
    : queued_items_(std::move(queued_items)),
      calls_(counters(registry_, "warpside_calls_total", "Calls that have ended.", kCallOutcomes)),
      items_(counters(registry_, "warpside_items_total", "Items of the calls that were answered.",
                      kItemOutcomes)),
      queue_depth_(prometheus::BuildGauge()
                       .Name("warpside_queued_items")
                       .Help("Items that wait for a worker.")
                       .Register(registry_)
                       .Add({})),
      batch_items_(histograms(registry_, "warpside_batch_items", "Items in a batch.")),
      queue_seconds_(
          histograms(registry_, "warpside_batch_queue_seconds", "The wait of a batch's oldest item.")),
      compute_seconds_(
          histograms(registry_, "warpside_batch_compute_seconds", "The time to compute a batch.")) {}

void Metrics::record_call(Operation operation, const Response& response) {
  calls_.at(operation).at(response.status.code)->Increment();
  const CountersByCode& items = items_.at(operation);
  for (const Result& result : response.results) items.at(result.status.code)->Increment();
}

void Metrics::record_batch(const BatchReport& batch) {
  const std::map<std::string, std::string> labels{{"set", std::string(batch.set)},
                                                  {"backend", std::string(batch.backend)}};
  batch_items_.Add(labels, kSizes).Observe(static_cast<double>(batch.items));
  queue_seconds_.Add(labels, kSeconds).Observe(batch.waited.count());
  compute_seconds_.Add(labels, kSeconds).Observe(batch.computed.count());
}

std::vector<prometheus::MetricFamily> Metrics::Collect() const {
  queue_depth_.Set(static_cast<double>(queued_items_()));
  return registry_.Collect();
}

}  // namespace warpside
