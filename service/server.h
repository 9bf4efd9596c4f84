// The gRPC server: warpside.v1.Warpside, health and reflection, with Prometheus metrics beside them.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "service/tls.h"
#include "warpside/engine.h"

namespace warpside {

struct ServerOptions {
  // Port 0 takes any free one. An empty address of the other two serves nothing.
  std::vector<std::string> listen{"127.0.0.1:50051"};
  std::string metrics_listen = "127.0.0.1:9464";
  EngineOptions engine{.max_wait = std::chrono::seconds(30)};
  std::string health_listen{};  // the health service alone, without TLS
  TlsOptions tls{};
  std::string keys{};  // the folder of held keys
  std::chrono::seconds max_connection_age{300};
  std::chrono::seconds drain_delay{0};
  GpuFinder find_gpus{};
  size_t max_connections = 1024;  // or as many as there are descriptors for
};

class Server {
 public:
  // Tests every device, and is serving when it returns. Throws std::runtime_error if it cannot.
  explicit Server(ServerOptions options);
  // Goes unready, serves on for the drain delay, takes no more calls, and finishes those that it took.
  ~Server();

  // With the ports that were bound.
  [[nodiscard]] const std::string& address() const;

  [[nodiscard]] const std::string& metrics_address() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace warpside
