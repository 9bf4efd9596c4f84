#include "service/metrics.h"

#include <prometheus/gauge.h>

#include <string>
#include <utility>

#include "service/log.h"
#include "service/methods.h"
#include "service/status_codes.h"

namespace warpside {
namespace {

const prometheus::Histogram::BucketBoundaries kSizes{1, 2, 4, 8, 16, 32, 64, 256, 1024, 4096, 16384, 65536};
const prometheus::Histogram::BucketBoundaries kSeconds{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                                                       0.5,   1,      2.5,   5,    10,    30,   60};
const prometheus::Histogram::BucketBoundaries kRatios{0.125, 0.25, 0.5, 0.75, 0.9, 0.95, 1};

}  // namespace

prometheus::Family<prometheus::Counter>& Metrics::counters(const std::string& name, const std::string& help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry_);
}

Metrics::Histograms& Metrics::histograms(const std::string& name, const std::string& help) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry_);
}

Metrics::Metrics(std::function<State()> state) : state_(std::move(state)) {
  auto& calls = counters("warpside_calls_total", "Calls that have ended.");
  auto& items = counters("warpside_items_total", "Items of the calls that were answered.");
  auto& seconds = histograms("warpside_call_duration_seconds", "From a call's arrival to its results.");
  const auto add_method = [&](Operation operation, const std::string& method) {
    OfMethod& of = methods_[operation];
    for (const Code code : wire::all_codes()) {
      const wire::CodeNames names = wire::names_of(code);
      const std::map<std::string, std::string> labels{{"method", method},
                                                      {"outcome", std::string(names.label)}};
      if (names.of_call) of.calls[code] = &calls.Add(labels);
      if (names.of_item) of.items[code] = &items.Add(labels);
    }
    of.seconds = &seconds.Add({{"method", method}}, kSeconds);
  };
  wire::for_each_method([&]<class M>(M) { add_method(M::kOperation, std::string(M::kName)); });
  auto& refusals = counters("warpside_refusals_total", "Calls that were turned away before any work.");
  for (const Code code : wire::all_codes()) {
    const wire::CodeNames names = wire::names_of(code);
    if (names.is_refusal) refusals_[code] = &refusals.Add({{"cause", std::string(names.label)}});
  }
}

void Metrics::record_call(Operation operation, const Response& response, std::chrono::duration<double> time) {
  const OfMethod& method = methods_.at(operation);
  method.calls.at(response.status.code)->Increment();
  record_refusal(response.status.code);
  if (response.status.ok()) method.seconds->Observe(time.count());
  for (const Result& result : response.results) method.items.at(result.status.code)->Increment();
}

void Metrics::record_refusal(Code code) {
  if (const auto refusal = refusals_.find(code); refusal != refusals_.end()) refusal->second->Increment();
}

void Metrics::record_batch(const BatchReport& batch) {
  const std::map<std::string, std::string> labels{{"set", std::string(batch.set)},
                                                  {"backend", std::string(batch.backend)}};
  batches_.Add(labels).Increment();
  batch_items_.Add(labels, kSizes).Observe(static_cast<double>(batch.items));
  fill_.Add(labels, kRatios).Observe(batch.fill);
  lane_use_.Add(labels, kRatios).Observe(batch.lane_use);
  queue_seconds_.Add(labels, kSeconds).Observe(batch.waited.count());
  compute_seconds_.Add(labels, kSeconds).Observe(batch.computed.count());
}

std::vector<prometheus::MetricFamily> Metrics::Collect() const {
  const State state = state_();
  prometheus::Registry now;
  const auto gauges = [&](const std::string& name, const std::string& help) -> auto& {
    return prometheus::BuildGauge().Name(name).Help(help).Register(now);
  };
  const auto set = [&](const std::string& name, const std::string& help, auto value) {
    gauges(name, help).Add({}).Set(static_cast<double>(value));
  };
  set("warpside_ready", "1 while the server takes calls.", state.is_ready);
  set("warpside_queued_items", "Items that wait for a worker.", state.queued_items);
  set("warpside_open_streams", "Streams that are open.", state.streams);
  set("warpside_open_connections", "Connections that are open.", state.connections);
  set("warpside_call_memory_bytes", "What calls and unread answers count against their budget.",
      state.call_memory);
  prometheus::BuildCounter()
      .Name("warpside_log_lines_dropped_total")
      .Help("Lines that the log's reader did not take.")
      .Register(now)
      .Add({})
      .Increment(static_cast<double>(log::dropped_lines()));
  set("warpside_held_keys", "Keys that the server holds.", state.held_keys);
  set("warpside_bad_files", "Key and TLS files that failed their last reading.", state.bad_files);
  if (const time_t expiry = std::chrono::system_clock::to_time_t(state.certificate_expiry); expiry != 0)
    set("warpside_certificate_expiry_timestamp_seconds", "When the server's certificate expires.", expiry);
  auto& devices = gauges("warpside_device_up", "1 while all the workers of a device are working.");
  for (const DeviceState& device : state.devices)
    devices.Add({{"device", device.name}}).Set(device.is_whole() ? 1 : 0);

  std::vector<prometheus::MetricFamily> families = registry_.Collect();
  for (prometheus::MetricFamily& family : now.Collect()) families.push_back(std::move(family));
  return families;
}

}  // namespace warpside
