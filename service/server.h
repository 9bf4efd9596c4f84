// The gRPC server: warpside.v1.Warpside, health and reflection, with Prometheus metrics beside them.
#pragma once

#include <memory>
#include <string>

#include "warpside/engine.h"

namespace warpside {

struct ServerOptions {
  // Loopback addresses. Port 0 takes any free one; an empty metrics address serves none.
  std::string listen = "127.0.0.1:50051";
  std::string metrics_listen = "127.0.0.1:9464";
  EngineOptions engine{};
};

class Server {
 public:
  // Is serving when it returns. Throws std::runtime_error if it cannot.
  explicit Server(ServerOptions options);
  // Takes no more calls, gives those in flight 20 seconds to finish, and cancels the rest.
  ~Server();

  // With the ports that were bound.
  [[nodiscard]] const std::string& address() const;
  [[nodiscard]] const std::string& metrics_address() const;
  [[nodiscard]] const EngineInfo& info() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace warpside
