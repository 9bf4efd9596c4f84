// The server's Prometheus metrics. Every label comes from a fixed list, never from a caller.
#pragma once

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <chrono>
#include <functional>
#include <map>
#include <vector>

#include "warpside/engine.h"

namespace warpside {

class Metrics final : public prometheus::Collectable {
 public:
  struct State {
    bool is_ready;
    size_t queued_items;
    size_t streams;
    size_t connections;
    size_t call_memory;
    size_t held_keys;
    size_t bad_files;
    std::chrono::system_clock::time_point certificate_expiry;  // zero without TLS
    std::vector<DeviceState> devices;
  };

  // `state` is read at each scrape.
  explicit Metrics(std::function<State()> state);

  void record_call(Operation operation, const Response& response, std::chrono::duration<double> time);
  // Of a call that was not even read. It does nothing with kOk.
  void record_refusal(Code code);
  void record_batch(const BatchReport& batch);

  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  using CountersByCode = std::map<Code, prometheus::Counter*>;
  using Histograms = prometheus::Family<prometheus::Histogram>;

  struct OfMethod {
    CountersByCode calls;
    CountersByCode items;
    prometheus::Histogram* seconds;
  };

  prometheus::Family<prometheus::Counter>& counters(const std::string& name, const std::string& help);
  Histograms& histograms(const std::string& name, const std::string& help);

  std::function<State()> state_;
  prometheus::Registry registry_;
  std::map<Operation, OfMethod> methods_;
  CountersByCode refusals_;
  prometheus::Family<prometheus::Counter>& batches_ =
      counters("warpside_batches_total", "Batches that have ended.");
  Histograms& batch_items_ = histograms("warpside_batch_items", "Items in a batch.");
  Histograms& fill_ =
      histograms("warpside_batch_fill_ratio", "A batch's items, over the most that it may have.");
  Histograms& lane_use_ =
      histograms("warpside_batch_lane_use_ratio", "The share of a batch's lanes that held a job.");
  Histograms& queue_seconds_ =
      histograms("warpside_batch_queue_seconds", "The wait of a batch's oldest item.");
  Histograms& compute_seconds_ = histograms("warpside_batch_compute_seconds", "The time to compute a batch.");
};

}  // namespace warpside
