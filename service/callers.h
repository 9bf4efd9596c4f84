// Finds out who makes a call. Thread safe.
#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <unordered_map>

#include "service/identity.h"

namespace grpc {
class ServerContextBase;
}

namespace warpside {

class Callers {
 public:
  Caller of(grpc::ServerContextBase& context);

 private:
  std::chrono::system_clock::time_point expiry_of(const std::string& certificate);

  std::mutex mutex_;
  // By certificate. Parsing one takes longer than all the rest of a call's way to the engine.
  std::unordered_map<std::string, std::chrono::system_clock::time_point> expiries_;
};

}  // namespace warpside
