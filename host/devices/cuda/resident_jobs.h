// The host's account of the jobs that a GPU keeps in its own memory from their first round to their last.
// Between two launches only a few public bytes of each job travel. Nothing here calls CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/rounds.h"

namespace warpside {

inline constexpr int kWarpSize = 32;

enum class Multiplier : uint8_t { kInteger, kFp64 };

// Which warps of a launch take the FP64 multiplier: `fp64` runs of `run` warps in every `period` runs.
struct WarpMix {
  int fp64 = 0;
  int period = 1;
  int run = 1;

  [[nodiscard]] Multiplier of_warp(size_t warp) const {
    return static_cast<int>(warp / run % period) < fp64 ? Multiplier::kFp64 : Multiplier::kInteger;
  }
  [[nodiscard]] bool uses(Multiplier multiplier) const {
    return multiplier == Multiplier::kFp64 ? fp64 > 0 : fp64 < period;
  }
};

// The work of one warp. A pack that has paused resumes with the multiplier that it had.
struct WarpPack : PackRange {
  Multiplier multiplier;
  bool resumes;
};

// What a launch says of the job at each position.
struct JobReport {
  uint32_t slot;
  uint32_t ended;  // 1 + its index among the jobs that have ended and come back whole, or else 0
  JobSummary summary;
  bool is_paused;
};

// What the GPU is to do next, in this order. A slot is the room for one job in its memory.
struct LaunchOrder {
  std::vector<uint32_t> freed;     // Zero these slots.
  std::vector<uint32_t> arrivals;  // Copy the staged jobs to these.
  std::vector<uint32_t> slots;     // Run these, by position,
  size_t unsorted = 0;             // after sorting this many, from the first, by regrouping_key.
  std::vector<WarpPack> packs;     // by warp
};

// J is ActionJob or ChainJob.
template <class J>
class ResidentJobs {
 public:
  // Beyond `most_slots`, jobs wait for a later launch.
  explicit ResidentJobs(size_t most_slots = SIZE_MAX) : most_slots_(most_slots) {}

  // Orders a launch of these running jobs. It copies those that are not yet resident to `staged`, which has
  // room for all. From then on the GPU's copy is the job, and the host's has only its summary up to date.
  const LaunchOrder& order(std::span<J* const> jobs, WarpMix mix, J* staged);
  // After that launch. The jobs that have ended get their results, and leave their slots.
  void record(const JobReport* reports, const J* ended);

  // Frees the slots of those of these jobs that are resident here.
  void release(std::span<J* const> jobs);
  // The slots that must be zeroed, if no launch is to follow.
  std::vector<uint32_t> take_freed();

  // Every slot in use is below this.
  [[nodiscard]] size_t slots() const { return entries_.size(); }
  [[nodiscard]] size_t most_slots() const { return most_slots_; }
  [[nodiscard]] bool is_empty() const { return free_.size() == entries_.size(); }

 private:
  struct Entry {
    J* job;
    uint64_t paused_pack;  // a number that the jobs of one paused pack share, or 0
    Multiplier multiplier;
  };

  bool admit(J& job, J* staged);
  void free_slot(uint32_t slot);
  std::vector<WarpPack> cut_paused_packs(std::vector<uint32_t>& slots, uint32_t first) const;

  size_t most_slots_;
  std::vector<Entry> entries_;  // by slot
  std::vector<uint32_t> free_;
  std::vector<uint32_t> freed_;  // since they were last zeroed
  uint64_t packs_so_far_ = 0;
  LaunchOrder order_;
};

}  // namespace warpside
