// Starts gRPC servers, which all carry the standard health and reflection services.
#pragma once

#include <grpcpp/server.h>

#include <chrono>
#include <memory>
#include <vector>

#include "service/address.h"

namespace warpside {

struct Listener {
  Address address;
  std::shared_ptr<grpc::ServerCredentials> credentials;
};

// Fills in the ports that were bound. A connection is asked to leave after `max_age`, unless that is
// zero. Throws std::runtime_error.
std::unique_ptr<grpc::Server> listen(std::vector<Listener>& listeners,
                                     const std::vector<grpc::Service*>& services,
                                     std::chrono::seconds max_age);

}  // namespace warpside
