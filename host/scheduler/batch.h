// Jobs that go through their rounds together. Each call's part leaves as soon as it is done.
#pragma once

#include <cstddef>
#include <list>
#include <utility>
#include <vector>

#include "host/scheduler/device.h"
#include "host/scheduler/queue.h"

namespace warpside {

class Batch {
 public:
  Batch(const Assignment& assignment, const RandomSource& random);

  // The new jobs catch up with the others, which wait for them.
  void add(const Assignment& assignment, const RandomSource& random);

  // Appends the jobs of its next round.
  void add_next_jobs(std::vector<void*>& round);

  // After a round: writes the results of the parts that are done, and hands over those and the
  // parts that nobody waits for, whose jobs it takes back from the device.
  void collect(Time now, Device& device, Progress& progress);
  // Takes its jobs back from the device. The next collect() hands over all its parts, with this status.
  void refuse(Device& device, const Status& status);
  void give_up(Device& device, std::vector<CallPart>& parts);

  [[nodiscard]] const Kind& kind() const { return kind_; }
  [[nodiscard]] bool is_done() const { return parts_.empty(); }
  [[nodiscard]] const Load& load() const { return load_; }

  const bool must_stay_thin;
  Seconds waited{};      // by its oldest item
  Measurement measured;  // The worker adds the times.
  int rounds = 0;
  // Summed over its rounds.
  double lanes_used = 0;
  double lanes_run = 0;

 private:
  struct StartedPart {
    CallPart part;
    std::unique_ptr<StartedJobs> jobs;
    StartedJobs::Left left;  // after the last round
  };

  void release(StartedJobs& jobs, Device& device) const;

  Kind kind_;
  std::list<StartedPart> parts_;
  std::vector<std::pair<CallPart, Status>> refused_;
  Load load_;
};

}  // namespace warpside
