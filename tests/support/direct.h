// Runs requests straight on a device, without an engine, so that any catalog and kernels will do.
#pragma once

#include <cstdint>
#include <vector>

#include "host/scheduler/device.h"
#include "host/actions/action_task.h"

namespace warpside::testing {

// A reproducible stand-in for the operating system's. Not thread safe.
RandomSource seeded_random(uint64_t seed);

// Requires a well-formed request with a curve for each item or none.
std::vector<Result> run_direct(const Catalog& catalog, Device& device, Request request,
                               const RandomSource& random = seeded_random(1));

}  // namespace warpside::testing
