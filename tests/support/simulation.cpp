#include "tests/support/simulation.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "host/actions/sets.h"
#include "host/actions/workload.h"
#include "host/workload/packs.h"
#include "params/embedded.h"

namespace warpside::testing {
namespace {

constexpr int kStepsInRound = 16;
constexpr double kRoundsInAction = 13;

Time::duration ticks(double seconds) { return std::chrono::round<Time::duration>(Seconds(seconds)); }

}  // namespace

SimulatedGroup cpu_like(size_t threads) { return {{{8, 8, 64, false, 55e-9}, threads}, 0.024}; }

SimulatedGroup ifma_like(size_t threads) {
  SimulatedGroup group = cpu_like(threads);
  group.told.most_alone = [](const Program& /*program*/) { return 4; };
  return group;
}

SimulatedGroup h100_like() { return {{{32, 132 * 64, 132 * 256, true, 1.3e-6}, 2}, 0.5}; }

size_t Simulation::Pretender::advance(const Program& program, JobList list) {
  const std::vector<ActionJob*> jobs = jobs_of<Actions>(list);
  if (rounds_until_failure-- == 0) throw std::runtime_error("on fire");
  const size_t packs = cut_packs<Actions>(jobs, group.told.lanes).size();
  const double size = kCatalog.fields[program.field].bits / 511.0;
  const double crowding =
      static_cast<double>(packs * group.told.lanes) / static_cast<double>(group.told.width);
  last_round = group.seconds / kRoundsInAction * size * size * size * std::max(1.0, crowding);
  if (const size_t most = group.told.most_alone_of({"", program}); jobs.size() <= most)
    last_round *= static_cast<double>(jobs.size()) / static_cast<double>(most);
  last_round += std::exchange(stall, 0);
  busy += last_round;
  round_sizes.push_back(jobs.size());
  if (std::exchange(has_straggler, false)) jobs[0]->total_debt *= 4;
  for (ActionJob* job : jobs) {
    job->total_debt -= std::min<int>(job->total_debt, kStepsInRound);
    job->round = std::min(job->round + 1, kMaxRounds - 1);
    if (job->total_debt == 0) job->stage = Stage::kDone;
    finished += job->total_debt == 0 ? 1 : 0;
  }
  return packs;
}

Simulation::Simulation(const std::vector<SimulatedGroup>& groups, Time::duration max_wait) {
  options_.random = [](std::span<uint8_t> /*bytes*/) { return true; };
  std::vector<GroupProfile> profiles;
  for (const SimulatedGroup& group : groups) {
    profiles.push_back(group.told);
    for (size_t i = 0; i < group.told.workers; i++) devices_.emplace_back(group);
  }
  queue_.emplace(QueueOptions{1 << 20, {}, max_wait, [this] { return now_; }}, profiles);
  for (Pretender& device : devices_) workers_.emplace_back(*queue_, workers_.size(), device, "", options_);
  is_free_.resize(workers_.size(), true);
}

const Simulation::Outcome& Simulation::send(double at, Order order) {
  Outcome& outcome = outcomes_.emplace_back();
  outcome.sent = at;
  events_.emplace(Time(ticks(at)), [this, order, &outcome] {
    const SecretBytes key(find_set(kCatalog, order.set)->plan->prime_count);
    Request request{.set = order.set,
                    .operation = Operation::kPublicKey,
                    .secrets = std::vector(order.items, key),
                    .deadline = order.timeout > 0 ? now_ + ticks(order.timeout) : Time::max(),
                    .client = order.client};
    if (order.bound > 0) {
      request.operation = Operation::kAct;
      request.bounds = {order.bound};
    }
    queue_->push(std::make_shared<Call>(Actions(kCatalog).task_for(std::move(request)),
                                        [this, &outcome](const Response& response) {
                                          outcome.answered = now();
                                          outcome.status = response.status;
                                          for (const Result& result : response.results) {
                                            if (!result.status.ok()) outcome.status = result.status;
                                          }
                                        }));
  });
  return outcome;
}

// The last workers, which are the GPUs', ask first: no test may pass by the luck of the order.
bool Simulation::start_rounds() {
  bool any = false;
  for (size_t i = workers_.size(); i-- > 0;) {
    if (!is_free_[i] || !workers_[i].take_work(false)) continue;
    workers_[i].run_round();
    is_free_[i] = false;
    events_.emplace(now_ + ticks(devices_[i].last_round), [this, i] { is_free_[i] = workers_[i].deliver(); });
    any = true;
  }
  return any;
}

void Simulation::run() {
  while (!events_.empty()) {
    const auto event = events_.extract(events_.begin());
    now_ = std::max(now_, event.key());
    event.mapped()();
    while (start_rounds()) {
    }
  }
}

}  // namespace warpside::testing
