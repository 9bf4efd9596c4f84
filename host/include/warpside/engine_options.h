// Where and how an engine computes.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warpside/batch_report.h"

namespace warpside {

enum class Backend : uint8_t {
  kAuto,  // the fastest CPU back end, and every GPU for what it would finish sooner
  kCuda,  // every visible GPU
  kAvx512,
  kPortable,
  kAvx2,
};

enum class GpuMultiplier : uint8_t {
  kAuto,     // whichever a short measurement on the card finds faster
  kInteger,  // which reduces on the tensor cores
  kFp64,
  kMixed,  // some warps of each
};

// Empty if the back end can run here, and otherwise the reason why not.
std::string why_unavailable(Backend backend);

// Fills the span with secret random bytes from the operating system, or returns false.
bool system_random(std::span<uint8_t> bytes);

// Writes a line to standard error.
void print_warning(std::string_view warning);

struct EngineOptions {
  Backend backend = Backend::kAuto;
  // CPU workers. Zero means one for each CPU that the process may use.
  int threads = 0;
  // The most items in a batch. Zero means 64 for a CPU worker, and 256 for each SM of a GPU.
  size_t max_batch = 0;
  // Holds back a batch that is not full until its oldest item has waited this long.
  std::chrono::microseconds max_delay{0};
  // The most items that may wait. Zero means four full batches for each worker, and 65,536 at least.
  size_t max_queue = 0;
  // Threads in a CUDA block: a multiple of 32, up to 256. Zero means whichever measures fastest.
  int gpu_block = 0;
  // Called on worker threads, so these must be thread safe. Keys come from `random`, and so do the points
  // that validate curves: whoever can predict it can have an invalid curve accepted.
  std::function<bool(std::span<uint8_t>)> random = system_random;
  std::function<void(const BatchReport&)> on_batch{};
  // Receives remarks for a log, such as what a measurement on a GPU has chosen.
  std::function<void(std::string_view)> on_notice{};
  GpuMultiplier gpu_multiplier = GpuMultiplier::kAuto;
  // Refuses a call if the work ahead of it would take longer than this. Zero means no limit.
  std::chrono::milliseconds max_wait{0};
  // The names of the sets and the fields of chains to serve. None means all.
  std::vector<std::string> sets{};
  // Makes the constructor run a known-answer test on every worker, in every field that is served. A
  // worker that fails it is reported to on_batch, and takes no work. Without this, a GPU still runs
  // that test before its first job in each field.
  bool self_test = false;
  // Told why a GPU is not used. Without on_batch, it is also told of a device that fails.
  std::function<void(std::string_view)> on_warning = print_warning;
  // With kAuto: makes the constructor throw if there is no GPU, and the engine refuse every call once all the
  // GPUs have failed, rather than go on with the CPUs alone.
  bool require_gpu = false;
  // With kAuto: starts CUDA only once there is so much work that a GPU would shorten it, its start-up
  // included. info() and devices() then grow. This suits programs that often have little to do.
  bool defer_gpus = false;
  // The registers of a GPU thread at 512 bits: 168 or 255. Zero means whichever measures fastest.
  int gpu_registers = 0;
  // After this long in a launch, a GPU's warps save their work, so that the launch can end.
  std::chrono::microseconds gpu_slice{50'000};
  // Keeps the workers' stacks and their paused work out of swap, as keys in locked_memory() need.
  bool lock_memory = false;
};

// A source of GPUs other than CUDA, for the project's own tests and benchmarks.
struct DeviceGroup;
using GpuFinder = std::function<std::vector<DeviceGroup>(const EngineOptions&)>;

}  // namespace warpside
