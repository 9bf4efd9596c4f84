// Private keys as a function of a stream of randomness, for protocols in which two parties must draw the same
// key.
#pragma once

#include "host/actions/keys.h"
#include "host/scheduler/task.h"

namespace warpside {

// Uniform if the stream is. A signed key space takes the sampler of the CTIDH paper, and reads the stream as
// highctidh does. Any other takes 32 bytes as a seed. What a stream gives must never change.
Status exponents_from_stream(const Plan& plan, const RandomSource& read, Exponents& exponents);

}  // namespace warpside
