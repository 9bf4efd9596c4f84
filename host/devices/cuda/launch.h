// What the host and a GPU's kernels tell one another in a launch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "host/workload/packs.h"
#include "kernels/isogeny/job.h"

namespace warpside {

inline constexpr int kWarpSize = 32;

enum class Multiplier : uint8_t { kInteger, kFp64 };

template <class T>
struct ByMultiplier {
  T integer;
  T fp64;

  constexpr T& operator[](Multiplier which) { return which == Multiplier::kFp64 ? fp64 : integer; }
  constexpr const T& operator[](Multiplier which) const {
    return which == Multiplier::kFp64 ? fp64 : integer;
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

// A kernel's argument. The pointers are to device memory.
//
// Lane i of warp w advances the job in slot order[packs[w].first + i], and reports on it at that position.
// A slot holds a job, then what a pause saves of it, and then its trail.
struct Launch {
  ByMultiplier<const void*> plans{};  // the workload's plan_of
  const uint32_t* tables = nullptr;   // and its tables_of
  const void* modulus = nullptr;      // see ModulusLayout
  std::byte* slots = nullptr;
  size_t slot_bytes = 0;
  const uint32_t* order = nullptr;
  const WarpPack* packs = nullptr;
  uint32_t warps = 0;
  uint64_t nanoseconds = 0;  // after which a warp pauses
  JobReport* reports = nullptr;
  void* ended = nullptr;  // Each job that ends is appended here.
  uint32_t* ended_count = nullptr;
};

}  // namespace warpside
