// The host's account of the jobs that a GPU keeps in its own memory from their first round to their last.
// Between two launches only a few public bytes of each job travel. Nothing here calls CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/devices/cuda/warp_mix.h"

namespace warpside {

// What the GPU is to do next, in this order. A slot is the room for one job in its memory.
struct LaunchOrder {
  std::vector<uint32_t> freed;     // Zero these slots.
  std::vector<uint32_t> arrivals;  // Copy the staged jobs to these.
  std::vector<uint32_t> slots;     // Run these, by position,
  size_t fresh = 0;                // of which so many, from the first, start a round and may be sorted.
  std::vector<WarpPack> packs;     // by warp
};

template <class W>
class ResidentJobs {
 public:
  using Job = typename W::Job;

  // Beyond `most_slots`, jobs wait for a later launch.
  explicit ResidentJobs(size_t most_slots = SIZE_MAX) : most_slots_(most_slots) {}

  // Orders a launch of these running jobs, whose order it keeps. It copies those that are not yet resident to
  // `staged`, which has room for all. From then on the GPU's copy is the job, and the host's has only its
  // summary up to date.
  const LaunchOrder& order(std::span<Job* const> jobs, WarpMix mix, Job* staged);
  // After that launch. The jobs that have ended get their results, and leave their slots.
  void record(const JobReport* reports, const Job* ended);

  // Frees the slots of those of these jobs that are resident here.
  void release(std::span<Job* const> jobs);
  // The slots that must be zeroed, if no launch is to follow.
  std::vector<uint32_t> take_freed();

  // Every slot in use is below this.
  [[nodiscard]] size_t slots() const { return entries_.size(); }
  [[nodiscard]] size_t most_slots() const { return most_slots_; }
  [[nodiscard]] bool is_empty() const { return free_.size() == entries_.size(); }

 private:
  struct Entry {
    Job* job;
    uint64_t paused_pack;  // a number that the jobs of one paused pack share, or 0
    Multiplier multiplier;
  };

  bool admit(Job& job, Job* staged);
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
