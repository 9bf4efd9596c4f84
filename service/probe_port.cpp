#include "service/probe_port.h"

#include <grpcpp/security/server_credentials.h>

#include <chrono>
#include <string>
#include <utility>

#include "service/log.h"

namespace warpside {

ProbePort::ProbePort(const Address& address, Connections& connections, Health& health,
                     std::function<void(const Address&)> on_failure)
    : endpoints_{{address, grpc::InsecureServerCredentials()}},
      server_(endpoints_, {}, connections,
              {.max_message_bytes = 4096,
               .max_calls = 16,
               .transport_bytes = 32 << 20,
               .max_age = std::chrono::seconds(0),
               .on_failure = std::move(on_failure)}) {
  health.attach(server_.grpc().GetHealthCheckService());
  const std::string bound = endpoints_.front().address.text();
  log::info("health", "health at " + bound, {{"address", bound}});
}

ProbePort::~ProbePort() {
  server_.stop_accepting();
  server_.grpc().Shutdown(std::chrono::system_clock::now());
}

}  // namespace warpside
