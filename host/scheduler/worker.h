// Drives one device. It holds a batch or a few, gives equal time to their clients and then to each one's
// batches, and looks for more work between any two rounds, or slices of a long one. A turn is take_work,
// run_round and deliver, which a test can space out in its own time.
#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/scheduler/batch.h"
#include "host/scheduler/device.h"
#include "host/scheduler/turns.h"
#include "warpside/batch_report.h"

namespace warpside {

// As in EngineOptions.
struct WorkerOptions {
  RandomSource random;
  std::function<void(const BatchReport&)> on_batch{};
  std::function<void(std::string_view)> on_warning{};
};

class Worker {
 public:
  // All these must outlive the worker.
  Worker(Queue& queue, size_t number, Device& device, std::string_view backend, const WorkerOptions& options)
      : queue_(queue),
        number_(number),
        profile_(queue.profile(number)),
        device_(device),
        backend_(backend),
        options_(options) {}

  // Runs a test of the device, with so many jobs as fill it. If that throws, the worker retires.
  Status test(const std::function<void(Device&, size_t jobs)>& run);

  // Takes turns until the queue closes and its batches are done, or until its device fails.
  void work();

  // Returns whether it has any. With `waits`, it has unless the queue is closed.
  bool take_work(bool waits);
  void run_round();
  // Returns false if the device has failed. Other workers then start its jobs afresh.
  bool deliver();

 private:
  struct HeldBatch : Batch {
    using Batch::Batch;
    uint64_t number = 0;
    std::string client{};  // or empty, if it has the jobs of several
    size_t in_round = 0;   // jobs in the round that is under way
  };

  template <class Step>
  void attempt(Step step);
  void hold(const Assignment& assignment);
  void end_turns_of(const HeldBatch& batch);
  void advance(const Program& program);
  void account(Seconds took);
  void fail();
  [[nodiscard]] BatchReport report_of(const HeldBatch& batch) const;

  Queue& queue_;
  size_t number_;
  const DeviceProfile& profile_;
  Device& device_;
  std::string_view backend_;
  const WorkerOptions& options_;

  std::list<HeldBatch> batches_;
  uint64_t batches_so_far_ = 0;
  Turns<std::string> clients_;
  std::map<std::string, Turns<uint64_t>> batches_of_client_;
  std::vector<void*> round_;
  size_t packs_ = 0;
  Time round_start_;
  std::optional<Time> unwiped_since_;
  Status failure_;
};

}  // namespace warpside
