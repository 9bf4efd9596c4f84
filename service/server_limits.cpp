#include "service/server_limits.h"

#include <algorithm>
#include <stdexcept>

#include "service/connections.h"
#include "service/dispatcher.h"
#include "service/probe_port.h"
#include "service/resources.h"

namespace warpside {
namespace {

// For key and TLS files, gRPC's own, the metrics port with its queue, and the probes.
constexpr size_t kReservedDescriptors = 48 + ProbePort::kMaxConnections + 2 * Connections::kMaxClosing;

// One client's half has room for a full queue.
size_t memory_for_calls(const EngineInfo& engine) {
  return std::max<size_t>(256 << 20, 4096 * engine.max_queue);
}

size_t descriptors_for_connections() {
  const size_t free = free_descriptors();
  if (free <= kReservedDescriptors)
    throw std::runtime_error(
        "the limit on open files (`ulimit -n`) leaves none for connections; allow 256 at least");
  return free - kReservedDescriptors;
}

}  // namespace

ServerLimits::ServerLimits(const ServerOptions& options, const EngineInfo& engine)
    : call_memory(memory_for_calls(engine)),
      heap_growth(2 * call_memory),
      transport_memory(3 * call_memory),
      connections(std::min(options.max_connections, descriptors_for_connections())),
      calls_per_connection(static_cast<int>(call_memory / kBytesPerCall)),
      stream_window(std::min(4 * engine.batch_items, engine.max_queue)) {}

}  // namespace warpside
