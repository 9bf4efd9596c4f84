// Turns the items of a request for group actions into jobs, and finished jobs into results.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "host/actions/keys.h"
#include "host/actions/workload.h"
#include "host/workload/jobs_of_task.h"

namespace warpside {

// Enough rounds for each pass to pay its part of these debts, but for a chance below 2^-128 in all.
int round_cap(const Plan& plan, const Bounds& bounds);

class ActionTask final : public Task {
 public:
  using Traits = Actions;

  // Requires a request that Actions::check has passed. Its plan will suit packs of so many lanes.
  ActionTask(const Catalog& catalog, Request request, size_t lanes = 1);

  [[nodiscard]] const SetData& set() const { return *set_; }
  [[nodiscard]] const Plan& plan() const { return *plan_; }

  [[nodiscard]] Kind kind() const override;
  [[nodiscard]] double cost_of_item() const override { return cost_of_item_; }
  // The validation of a curve that many items share. Without its verdict, each job validates for itself.
  [[nodiscard]] std::unique_ptr<Task> preceding_task() const override;
  void take_preceding_results(std::span<const Result> results) override { verdict_ = results[0].status; }
  [[nodiscard]] std::unique_ptr<StartedJobs> start_items(size_t first, std::span<Result> results,
                                                         const RandomSource& random) const override;

  Status load(size_t item, const RandomSource& random, ActionJob& job, Result& result) const;
  void resume(size_t item, ActionJob& job) const {
    if (job.stage == Stage::kDone && job.later_debt > 0) start_next_pass(item, job);
  }
  void finish(const ActionJob& job, Result& result) const;
  [[nodiscard]] double cost_left(const ActionJob& job) const;

 private:
  [[nodiscard]] double cost_of(double steps, bool validates) const {
    const double steps_per_validation = plan_->validation.is_proof() ? 8 : 3;
    return (steps + (validates ? steps_per_validation : 0)) * cost_of_step_;
  }
  [[nodiscard]] bool shares_curve() const { return request_.curves.size() == 1 && request_.items() > 1; }
  [[nodiscard]] bool validates_in_first_round() const;
  [[nodiscard]] double average_steps() const;
  Status load_secret(size_t item, const RandomSource& random, ActionJob& job, Result& result) const;
  [[nodiscard]] VectorBytes vector_of(size_t item) const;
  void set_debts(size_t item, ActionJob& job) const;
  void start_next_pass(size_t item, ActionJob& job) const;
  Status seed_job(const RandomSource& random, ActionJob& job) const;
  Status load_curve(size_t item, ActionJob& job) const;

  Catalog catalog_;
  const SetData* set_;
  const Plan* plan_;
  Bounds bounds_;
  int round_cap_;
  double cost_of_step_;
  double cost_of_item_;
  std::optional<Status> verdict_;  // on the shared curve
};

}  // namespace warpside
