// Chooses the plan for actions whose vectors are public.
//
// With a group for each prime, a pack takes as many steps by a prime as the job in it that needs the most.
// For different vectors, that is about twice their average. In a group of several primes, each lane steps by
// the prime that it needs, and the jobs differ less in their sums over a group than in single exponents.
#pragma once

#include "params/plan.h"
#include "warpside/request.h"

namespace warpside {

// The field's own plan, unless groups would be quicker in packs of so many lanes. A plan with groups stays
// until the process ends, since devices know a plan by its address.
const Plan& plan_for_public_vectors(const Plan& of_field, const Request& request, size_t lanes);

}  // namespace warpside
