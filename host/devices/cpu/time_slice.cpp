#include "host/devices/cpu/time_slice.h"

#include <ctime>

namespace warpside {

uint64_t coarse_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return 1'000'000'000ULL * now.tv_sec + now.tv_nsec;
}

}  // namespace warpside
