// What an engine tells of each batch that it has run.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "warpside/status.h"

namespace warpside {

struct BatchReport {
  std::string_view set{};
  std::string_view backend{};
  size_t items = 0;
  std::chrono::duration<double> waited{};  // by its oldest item
  std::chrono::duration<double> computed{};
  Status status{};               // not ok if the device failed; other devices then rerun its items
  bool was_last_device = false;  // and so the engine refuses every call from now on
  double fill = 0;               // its items, as a share of the most that a batch may have
  double lane_use = 0;           // the share of its packs' lanes that held a job
};

}  // namespace warpside
