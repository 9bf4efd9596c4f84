// The last line of defence for memory. gRPC keeps calls that have not fully arrived, and refusals that are
// not read, where the budget cannot count them. If the heap outgrows its limit, this ends the connections
// that cause it.
#pragma once

#include <cstddef>
#include <string>
#include <thread>
#include <vector>

#include "service/connections.h"

namespace warpside {

class MemoryGuard {
 public:
  // The heap may grow by so many bytes from what it is now.
  MemoryGuard(std::vector<Connections*> servers, size_t growth);

 private:
  using EndConnections = std::vector<std::string> (Connections::*)();

  void watch(const std::stop_token& stop);
  size_t end_connections(EndConnections end) const;

  const std::vector<Connections*> servers_;
  const size_t limit_;
  const size_t ceiling_;  // Past it, there is no time left to choose.
  std::jthread thread_;
};

}  // namespace warpside
