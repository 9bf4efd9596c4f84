// Runs the packs of a round for a slice of time, and goes on with that round when its jobs come again.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "host/devices/cpu/kernel.h"
#include "warpside/bytes.h"

namespace warpside {

struct SliceOptions {
  // A pack pauses once it has run this long. No pack starts after a quarter of it, so short ones never pause.
  std::chrono::nanoseconds length = std::chrono::hours(24);
  // For what paused packs save.
  WipingAllocator<uint8_t> memory{};
};

template <class W>
class PackRunner {
 public:
  using Job = typename W::Job;
  using Parameters = typename W::Parameters;
  using Kernel = CpuKernel<W>;

  explicit PackRunner(SliceOptions options)
      : options_{options.length, W::kUsesHeldKeys ? options.memory : WipingAllocator<uint8_t>()} {}

  // The jobs come in the order of sort_for_packs. Those of a thin pack go to the `lone` kernel, if there is
  // one. Returns the number of packs that they make, whether or not the slice had time for all.
  size_t run(const Parameters& parameters, std::vector<Job*> jobs, const Kernel& wide, const Kernel* lone);

  // A paused pack goes on with a copy in place of each, and ends with its last job.
  void release(std::span<Job* const> jobs);

 private:
  struct alignas(64) Block {
    std::array<std::byte, 64> bytes;
  };

  // A move leaves its buffers, and so its lanes, where they are.
  struct RunningPack {
    SecretVector<Block> saved;
    SecretVector<Job> released;  // by lane
    SecretVector<Job> fillers{};
    SecretVector<Block> trail{};
    std::vector<Job*> lanes{};
    std::vector<Job*> jobs{};
    const Kernel* kernel = nullptr;
    bool is_paused = false;
  };

  RunningPack start(std::span<Job* const> jobs, const Kernel& kernel);
  void proceed(const Parameters& parameters, RunningPack pack);

  SliceOptions options_;
  std::vector<RunningPack> paused_;
  std::optional<RunningPack> spare_;  // Its memory serves the next pack.
};

}  // namespace warpside
