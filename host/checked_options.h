#pragma once

#include "warpside/engine_options.h"

namespace warpside {

// Returns the options, or throws std::runtime_error if one is out of range.
EngineOptions checked(EngineOptions options);

}  // namespace warpside
