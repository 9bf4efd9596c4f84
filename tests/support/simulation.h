// The real queue, policy and workers, on a simulated clock, with devices that only take time.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "host/scheduler/worker.h"

namespace warpside::testing {

struct SimulatedGroup {
  GroupProfile told;  // to the scheduler
  double seconds;     // that a pack of ctidh-512 actions really takes
};

SimulatedGroup cpu_like(size_t threads);
// The same, but a lone job takes a quarter of the time of a pack.
SimulatedGroup ifma_like(size_t threads);
SimulatedGroup h100_like();

class Simulation {
 public:
  // Times are in seconds from the start.
  struct Outcome {
    double sent = 0;
    double answered = -1;
    Status status;

    [[nodiscard]] double latency() const { return answered - sent; }
  };

  // A round pays up to 16 steps of each job, and takes as long for one pack as for `width` jobs.
  struct Pretender : Device {
    explicit Pretender(const SimulatedGroup& group) : group(group) {}
    size_t advance(const Program& program, JobList list) override;

    SimulatedGroup group;
    bool has_straggler = false;  // The next job that it meets owes four times as much.
    int rounds_until_failure = -1;
    double stall = 0;  // It lengthens the next round.
    double last_round = 0;
    double busy = 0;
    size_t finished = 0;
    std::vector<size_t> round_sizes;
  };

  explicit Simulation(const std::vector<SimulatedGroup>& groups, Time::duration max_wait = {});

  // Public keys, from the zero private key. A timeout of zero is none.
  struct Order {
    size_t items = 1;
    double timeout = 0;
    const char* set = "ctidh-512";
    const char* client = "";
    uint32_t bound = 0;  // makes it a raw action
  };
  const Outcome& send(double at, Order order);
  // Until all that was sent is answered.
  void run();

  [[nodiscard]] double now() const { return Seconds(now_ - Time()).count(); }
  Pretender& device(size_t worker) { return devices_.at(worker); }

 private:
  bool start_rounds();

  Time now_;
  WorkerOptions options_;
  std::optional<Queue> queue_;
  std::deque<Pretender> devices_;
  std::deque<Worker> workers_;
  std::vector<bool> is_free_;
  std::multimap<Time, std::function<void()>> events_;
  std::deque<Outcome> outcomes_;
};

}  // namespace warpside::testing
