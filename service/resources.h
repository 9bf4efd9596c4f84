// What the process may still have of the system.
#pragma once

#include <cstddef>

namespace warpside {

// How many more files and sockets it may open.
size_t free_descriptors();

// gRPC takes no notice of a thread that it cannot start, and then waits for it for ever. So this starts as
// many, for a moment, and throws std::runtime_error if it cannot.
void require_threads_for_grpc();

}  // namespace warpside
