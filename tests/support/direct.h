// Runs requests straight on a device, without an engine, so that any catalog and kernels will do.
#pragma once

#include <cstdint>
#include <vector>

#include "host/actions/action_task.h"
#include "host/chains/chain_task.h"
#include "host/workload/direct_run.h"

namespace warpside::testing {

// A reproducible stand-in for the operating system's. Not thread safe.
RandomSource seeded_random(uint64_t seed);

// Requires a well-formed request.
std::vector<Result> run_direct(const Catalog& catalog, Device& device, Request request,
                               const RandomSource& random = seeded_random(1));

// Throws if the item is refused.
ChainJob started_chain(const ChainTask& task, size_t item = 0);
Result result_of(const ChainTask& task, const ChainJob& job);

}  // namespace warpside::testing
