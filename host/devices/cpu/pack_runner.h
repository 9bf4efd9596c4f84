// Runs the packs of a round for a slice of time, and goes on with that round when its jobs come again.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "host/devices/cpu/time_slice.h"
#include "warpside/bytes.h"

namespace warpside {

struct SliceOptions {
  // A pack pauses once it has run this long. No pack starts after a quarter of it, so short ones never pause.
  std::chrono::nanoseconds length = std::chrono::hours(24);
  // For what paused packs save.
  WipingAllocator<uint8_t> memory{};
};

// J is ActionJob or ChainJob.
template <class J>
class PackRunner {
 public:
  struct Kernel {
    size_t lanes;
    size_t saved_bytes;
    size_t trail_element_bytes;
    size_t most_jobs;  // of a thin pack, if this kernel is to run them one by one
    // Returns whether it paused.
    std::function<bool(J* const* lanes, void* trail, const TimeSlice& slice)> run;
  };

  explicit PackRunner(SliceOptions options) : options_(options) {}

  // The jobs come in the order in which they are best packed. Returns the number of packs that they make,
  // whether or not the slice had time for all.
  size_t run(std::vector<J*> jobs, const Kernel& wide, const Kernel& lone);

  // A paused pack goes on with a copy in place of each, and ends with its last job.
  void release(std::span<J* const> jobs);

 private:
  struct alignas(64) Block {
    std::array<std::byte, 64> bytes;
  };

  // A move leaves its buffers, and so its lanes, where they are.
  struct RunningPack {
    SecretVector<Block> saved;
    SecretVector<J> released;  // by lane
    SecretVector<J> fillers{};
    SecretVector<Block> trail{};
    std::vector<J*> lanes{};
    std::vector<J*> jobs{};
    bool is_lone = false;
    bool is_paused = false;
  };

  RunningPack start(std::span<J* const> jobs, const Kernel& kernel);
  void proceed(RunningPack pack, const Kernel& kernel);

  SliceOptions options_;
  std::vector<RunningPack> paused_;
  std::optional<RunningPack> spare_;  // Its memory serves the next pack.
};

}  // namespace warpside
