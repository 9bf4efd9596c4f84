// What the standard health service says, on every server that carries it:
//
//   "", or a service's name    ready for calls
//   live                       some device works and every socket listens, even if the server is stopping
//   devices                    every device works
#pragma once

#include <grpcpp/health_check_service_interface.h>

#include <mutex>
#include <vector>

#include "warpside/engine.h"

namespace warpside {

class Health {
 public:
  // The service must last until detach().
  void attach(grpc::HealthCheckServiceInterface* service);
  void detach();

  void set_devices(const std::vector<DeviceState>& devices);
  void set_listener_failed();
  void set_stopping();
  [[nodiscard]] bool is_ready() const;

 private:
  void publish() const;

  mutable std::mutex mutex_;
  std::vector<grpc::HealthCheckServiceInterface*> services_;
  bool is_live_ = true;
  bool all_devices_work_ = true;
  bool is_stopping_ = false;
};

}  // namespace warpside
