// Turns the items of a request into jobs for the kernels, and finished jobs into results.
#pragma once

#include <cstddef>
#include <span>

#include "host/scheduler/task.h"
#include "params/catalog.h"

namespace warpside {

// Enough rounds to pay these debts, one for each group, but for a chance below 2^-128.
int round_cap(const Plan& plan, std::span<const uint8_t> bounds);

class ActionTask final : public Task {
 public:
  // Refuses a request that is wrong as a whole. Faults of single items are found by start().
  static Status check(const Catalog& catalog, const Request& request);

  // Requires that check() passed.
  ActionTask(const Catalog& catalog, Request request);

  [[nodiscard]] const SetData& set() const { return *set_; }
  [[nodiscard]] const Plan& plan() const { return *plan_; }

  [[nodiscard]] Kind kind_of_items() const override {
    return {set_->name, plan_, request_.operation == Operation::kValidate};
  }
  [[nodiscard]] double cost_of_item() const override { return cost_of_item_; }
  [[nodiscard]] bool must_check_shared_curve() const override { return must_check_shared_curve_; }
  [[nodiscard]] double cost_of_check() const override;
  std::unique_ptr<StartedJobs> start_items(size_t first, std::span<Result> results,
                                       const RandomSource& random) override;

  void start_shared_curve_check(const RandomSource& random, ActionJob& job);
  void finish_shared_curve_check(const ActionJob& job);

  // Fills a zeroed job for the item, or puts the reason why not in `result`.
  bool start(size_t item, const RandomSource& random, ActionJob& job, Result& result) const;
  void finish(const ActionJob& job, Result& result) const;

 private:
  // Why a job that is no longer running failed, if it did.
  static Status status_of(const ActionJob& job);

  [[nodiscard]] double average_steps() const;
  Status load_secret(size_t item, const RandomSource& random, ActionJob& job, Result& result) const;
  Status seed_job(const RandomSource& random, ActionJob& job) const;
  Status load_curve(size_t item, ActionJob& job) const;

  const SetData* set_;
  const Plan* plan_;
  Bytes bounds_;  // one for each group of the plan
  int round_cap_;
  double cost_of_item_;
  bool shares_curve_;
  bool must_check_shared_curve_;
  Status shared_curve_status_;
};

}  // namespace warpside
