// The server's Prometheus metrics. Every label comes from a fixed list, never from a caller.
#pragma once

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "warpside/engine.h"

namespace warpside {

class Metrics final : public prometheus::Collectable {
 public:
  // `queued_items` is read at each scrape.
  explicit Metrics(std::function<size_t()> queued_items);

  void record_call(Operation operation, const Response& response);
  void record_batch(const BatchReport& batch);

  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  using CountersByCode = std::map<Code, prometheus::Counter*>;

  std::function<size_t()> queued_items_;
  prometheus::Registry registry_;
  std::map<Operation, CountersByCode> calls_;
  std::map<Operation, CountersByCode> items_;
  prometheus::Gauge& queue_depth_;
  prometheus::Family<prometheus::Histogram>& batch_items_;
  prometheus::Family<prometheus::Histogram>& queue_seconds_;
  prometheus::Family<prometheus::Histogram>& compute_seconds_;
};

}  // namespace warpside
