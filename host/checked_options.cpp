#include "host/checked_options.h"

#include <stdexcept>

namespace warpside {
namespace {

void require(bool condition, const char* complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

}  // namespace

EngineOptions checked(EngineOptions options) {
  require(options.threads >= 0 && options.threads <= 4096, "the number of threads must be from 0 to 4096");
  require(options.max_batch <= size_t{1} << 20, "a batch may have 1048576 items at most");
  require(options.max_delay.count() >= 0 && options.max_delay <= std::chrono::hours(1),
          "the delay of a batch must be from zero to an hour");
  require(options.max_wait.count() >= 0 && options.max_wait <= std::chrono::hours(24),
          "the longest wait must be from zero to a day");
  require(options.gpu_block >= 0 && options.gpu_block <= 256 && options.gpu_block % 32 == 0,
          "a GPU block must be a multiple of 32 threads, up to 256");
  require(options.gpu_registers == 0 || options.gpu_registers == 168 || options.gpu_registers == 255,
          "a GPU thread may have 168 or 255 registers");
  require(options.gpu_slice.count() >= 0 && options.gpu_slice <= std::chrono::hours(1),
          "a GPU's slice of time must be from zero to an hour");
  return options;
}

}  // namespace warpside
