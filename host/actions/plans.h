// Makes the plans of a set at run time. For the sets that are built in, params/tools/embed.py does that.
#pragma once

#include <vector>

#include "host/actions/set_file.h"
#include "host/system/integer.h"
#include "params/plan.h"

namespace warpside {

// Each function throws std::runtime_error if the set cannot be served.

// p. It is not known to be prime.
Integer modulus_of(const SetDescription& set);
// The 32-bit words of an encoded curve.
size_t encoded_words(const Integer& p);

// For raw actions in the set's field, whose index is given. It tests that p is prime.
Plan plan_of_field(const SetDescription& set, int field);

// The same, with groups of these numbers of primes.
Plan with_groups(const Plan& of_field, const std::vector<int>& sizes);

// With the set's own rounds, or else with plain ones.
Plan plan_of_set(const SetDescription& set, const Plan& of_field);

}  // namespace warpside
