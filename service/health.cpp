#include "service/health.h"

#include <algorithm>

namespace warpside {

void Health::attach(grpc::HealthCheckServiceInterface* service) {
  const std::lock_guard lock(mutex_);
  services_.push_back(service);
  publish();
}

void Health::detach() {
  const std::lock_guard lock(mutex_);
  services_.clear();
}

// A device never recovers, so reports may arrive in any order.
void Health::set_devices(const std::vector<DeviceState>& devices) {
  const std::lock_guard lock(mutex_);
  is_live_ =
      is_live_ && std::ranges::any_of(devices, [](const DeviceState& device) { return device.working > 0; });
  all_devices_work_ = all_devices_work_ && std::ranges::all_of(devices, &DeviceState::is_whole);
  publish();
}

void Health::set_listener_failed() {
  const std::lock_guard lock(mutex_);
  is_live_ = false;
  publish();
}

void Health::set_stopping() {
  const std::lock_guard lock(mutex_);
  is_stopping_ = true;
  publish();
}

bool Health::is_ready() const {
  const std::lock_guard lock(mutex_);
  return is_live_ && !is_stopping_;
}

void Health::publish() const {
  for (grpc::HealthCheckServiceInterface* service : services_) {
    for (const char* name : {"", "warpside.v1.Warpside", "warpside.v1.Chains"})
      service->SetServingStatus(name, is_live_ && !is_stopping_);
    service->SetServingStatus("live", is_live_);
    service->SetServingStatus("devices", all_devices_work_);
  }
}

}  // namespace warpside
