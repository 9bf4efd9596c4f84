#include "service/metrics_port.h"

#include <stdexcept>

#include "service/log.h"

namespace warpside {
namespace {

constexpr size_t kThreads = 2;

}  // namespace

MetricsPort::MetricsPort(Address address, const std::shared_ptr<prometheus::Collectable>& metrics) {
  try {
    exposer_ = std::make_unique<prometheus::Exposer>(address.text(), kThreads);
  } catch (const std::exception&) {
    throw std::runtime_error("cannot serve metrics on " + address.text() + "; is the port in use?");
  }
  exposer_->RegisterCollectable(metrics);
  address.port = exposer_->GetListeningPorts().at(0);
  address_ = address.text();
  log::info("metrics", "metrics at http://" + address_ + "/metrics", {{"address", address_}});
}

}  // namespace warpside
