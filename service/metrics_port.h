// Serves the metrics over HTTP, for Prometheus to scrape.
#pragma once

#include <prometheus/collectable.h>
#include <prometheus/exposer.h>

#include <memory>
#include <string>

#include "service/address.h"

namespace warpside {

class MetricsPort {
 public:
  // Throws std::runtime_error.
  MetricsPort(Address address, const std::shared_ptr<prometheus::Collectable>& metrics);

  // With the port that was bound.
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  std::unique_ptr<prometheus::Exposer> exposer_;
  std::string address_;
};

}  // namespace warpside
