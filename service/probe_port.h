// Serves the health service without TLS, since the kubelet's probes present no certificate.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "service/health.h"
#include "service/listener.h"

namespace warpside {

class ProbePort {
 public:
  static constexpr size_t kMaxConnections = 16;

  // Attaches itself to `health`, which must be detached before this goes. `on_failure` is as in
  // ListeningOptions. Throws std::runtime_error.
  ProbePort(const Address& address, Connections& connections, Health& health,
            std::function<void(const Address&)> on_failure);
  // Cancels the probes in flight.
  ~ProbePort();

 private:
  std::vector<Endpoint> endpoints_;
  ListeningServer server_;
};

}  // namespace warpside
