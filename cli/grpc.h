// Loading gRPC's sixty libraries takes longer than a key exchange. So the command is two programs with one
// command line: `warpside` is linked with without_grpc.cpp, and `warpside-grpc` with with_grpc.cpp.
#pragma once

namespace warpside::cli {

// Must come before connect, serve and load, and before any input is read. In `warpside` it replaces the
// process by the `warpside-grpc` of the same folder, or throws std::system_error.
void require_grpc(char** argv);

}  // namespace warpside::cli
