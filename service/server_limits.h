// How much a server takes on, from its options, its engine and what the process may have.
#pragma once

#include <cstddef>

#include "service/server.h"

namespace warpside {

struct ServerLimits {
  // Counts the descriptors that are free now. Throws std::runtime_error if they leave none for connections.
  ServerLimits(const ServerOptions& options, const EngineInfo& engine);

  // Three limits on memory, in bytes. Each lies above the one before, since it turns more callers away.
  size_t call_memory;       // Past it, the MemoryBudget refuses single calls.
  size_t heap_growth;       // Past it, the MemoryGuard ends the connections that cause it.
  size_t transport_memory;  // Past it, gRPC cancels anyone's calls.

  size_t connections;
  int calls_per_connection;
  size_t stream_window;  // items that one stream may have unanswered or unread
};

}  // namespace warpside
