#pragma once

#include "host/system/process.h"
#include "warpside.h"
#include "warpside/engine.h"

struct warpside_engine {  // NOLINT(readability-identifier-naming): C's name
  warpside::Engine engine;
  warpside::OwningProcess owner{};
};
