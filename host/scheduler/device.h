// What the scheduler knows of anything that computes.
#pragma once

#include <compare>
#include <cstddef>
#include <exception>
#include <span>
#include <string_view>

namespace warpside {

// What a device needs besides the jobs, such as the plan of a set. Only workloads and devices look inside.
struct Program {
  std::string_view workload;
  int field;               // among the fields of that workload
  const void* parameters;  // They must outlive every device, which knows them by their address.

  std::strong_ordering operator<=>(const Program&) const = default;
};

// Jobs of one program, of a type that only its workload knows.
using JobList = std::span<void* const>;

// A device throws this if it cannot advance some jobs for want of memory, but is fit for others.
struct NoMemoryForJobs : std::exception {};

// One CPU thread or one CUDA stream. It serves one caller at a time. Its functions throw if it fails; the
// jobs are then meaningless.
//
// A device may keep a running job in its own memory. Until that job ends or is released, it must stay at its
// address and go to no other device, and only what tells its progress is up to date.
class Device {
 public:
  virtual ~Device() = default;

  // Does what must precede the first job in a field, which may take seconds. Returns whether that included a
  // known-answer test.
  virtual bool prepare(const Program& /*program*/) { return false; }

  // Sorts these running jobs into packs, and advances each by a round, or by a slice of a long one. Returns
  // the number of packs.
  virtual size_t advance(const Program& program, JobList jobs) = 0;

  // Forgets running jobs that nobody waits for. It never throws.
  virtual void release(const Program& /*program*/, JobList /*jobs*/) {}

  // Wipes what its rounds have left anywhere but on this thread's stack and in the jobs that it keeps.
  virtual void wipe() {}
};

}  // namespace warpside
