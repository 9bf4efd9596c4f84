#pragma once

#include "params/plan.h"

namespace warpside {

// The plan's first round, as if the field had only one of every `every` groups of primes. That shortens the
// multiplications of points and the isogenies alike. What it computes has no meaning.
Plan sample_plan(const Plan& plan, int every);

}  // namespace warpside
