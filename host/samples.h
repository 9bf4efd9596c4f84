// Short work with the same mix of operations as real jobs, for measurements and checks. It has no meaning.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/chain/job.h"
#include "kernels/isogeny/job.h"
#include "params/catalog.h"

namespace warpside {

// The plan's first round, as if the field had only one of every `every` groups of primes. That shortens the
// multiplications of points and the isogenies alike.
Plan sample_plan(const Plan& plan, int every);

// Jobs that end after that round.
std::vector<ActionJob> sample_jobs(const Plan& sample, size_t count);

// Walks of a few dozen steps from the field's own basis.
std::vector<ChainJob> sample_chains(size_t count);

}  // namespace warpside
