#include "bench/stand_in.h"

#include <algorithm>
#include <stdexcept>

#include "host/actions/workload.h"
#include "host/devices/cuda/gpu_profile.h"
#include "host/devices/cuda/resident_jobs.h"
#include "warpside/bytes.h"

namespace warpside::bench {
namespace {

constexpr size_t kSms = 132;
// Real jobs end within a few rounds of the end of their plan, and not all in the same one.
constexpr int kMostExtraRounds = 4;

class StandIn final : public Device {
 public:
  bool prepare(const Program& /*program*/) override { return true; }

  size_t advance(const Program& program, JobList jobs) override {
    if (program.workload != Actions::kName) throw std::runtime_error("the stand-in has only actions");
    const Plan& plan = parameters_of<Actions>(program);
    staged_.resize(std::max(staged_.size(), jobs.size()));
    const LaunchOrder& order = resident_.order(jobs_of<Actions>(jobs), {}, staged_.data());
    slots_.resize(resident_.slots());
    for (size_t i = 0; i < order.arrivals.size(); i++) {
      const int rounds = plan.round_count + static_cast<int>(staged_[i].seed[0] % (kMostExtraRounds + 1));
      slots_[order.arrivals[i]] = {summary_of(staged_[i]), rounds};
    }
    reports_.clear();
    uint32_t ended = 0;
    for (const uint32_t slot : order.slots) {
      const bool ends = pretend(plan, slots_[slot]);
      if (ends) {
        apply_summary(staged_[ended], {});
        staged_[ended++].slot = 0;
      }
      reports_.push_back({slot, ends ? ended : 0, slots_[slot].summary, false});
    }
    resident_.record(reports_.data(), staged_.data());
    return order.packs.size();
  }

  void release(const Program& program, JobList jobs) override {
    if (program.workload == Actions::kName) resident_.release(jobs_of<Actions>(jobs));
  }
  void wipe() override { warpside::wipe(staged_.data(), staged_.size() * sizeof(ActionJob)); }

 private:
  struct Slot {
    JobSummary summary;
    int rounds_left;
  };

  // Returns whether the job has ended.
  static bool pretend(const Plan& plan, Slot& slot) {
    JobSummary& job = slot.summary;
    if (std::exchange(job.stage, Stage::kActing) != Stage::kActing) return job.total_debt == 0;
    job.total_debt -= job.total_debt / slot.rounds_left;
    job.round = std::min(job.round + 1, plan.round_count - 1);
    return --slot.rounds_left == 0;
  }

  ResidentJobs<Actions> resident_;
  std::vector<ActionJob> staged_;
  std::vector<Slot> slots_;
  std::vector<JobReport> reports_;
};

}  // namespace

std::vector<DeviceGroup> stand_in_gpu(const EngineOptions& options) {
  std::vector<DeviceGroup> groups;
  DeviceGroup& group =
      groups.emplace_back(DeviceGroup{"gpu0", "stand-in", "a stand-in", gpu_profile(kSms, options)});
  for (int i = 0; i < kStreamsPerGpu; i++) group.devices.push_back(std::make_unique<StandIn>());
  return groups;
}

}  // namespace warpside::bench
