// Group actions and validations. host/workload/workload.h says what each member is for.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "host/actions/shapes.h"
#include "host/workload/workload.h"
#include "kernels/isogeny/job.h"
#include "params/catalog.h"

namespace warpside {

class Actions final : public Workload {
 public:
  // Without a catalog it serves every set, even one that is loaded later. Its tasks are planned for packs of
  // so many lanes.
  explicit Actions(const std::optional<Catalog>& served = {}, size_t lanes = 1)
      : only_(served), lanes_(lanes) {}

  [[nodiscard]] Catalog served() const;

  [[nodiscard]] bool has_operation(Operation operation) const override;
  [[nodiscard]] Status check(const Request& request) const override;
  [[nodiscard]] std::unique_ptr<Task> task_for(Request request) const override;
  [[nodiscard]] std::vector<Program> programs() const override;
  [[nodiscard]] std::string_view field_name(const Program& program) const override;
  void self_test(Device& device, const Program& program, size_t jobs) const override;

  using Job = ActionJob;
  using Parameters = Plan;
  using Shaped = ShapedPlans;
  static constexpr std::string_view kName = "actions";
  static constexpr bool kUsesHeldKeys = true;

  static int field_of(const Plan& plan) { return plan.field; }
  static int kernel_of(const Plan& plan) { return plan.width; }
  static const Plan& plan_of(const Plan& plan) { return plan; }
  static std::span<const uint32_t> tables_of(const Plan& /*plan*/) { return {}; }

  // Actions wait for any job of their batch that is still validating or searching, to keep their packs full.
  static int progress(const Job& job) { return is_preparing(job) ? -1 : job.round; }
  static int pack_key(const Job& job) { return phase_of(job); }
  static void sort_for_packs(const Plan& plan, std::vector<Job*>& jobs);
  static Job filler(const Job& /*first*/) { return {}; }  // a finished job
  static size_t trail_size(const Job& /*job*/) { return 0; }
  static void apply_summary(Job& job, const JobSummary& summary) { warpside::apply_summary(job, summary); }

  [[nodiscard]] Plan sample(const Plan& plan) const;
  static std::vector<Job> sample_jobs(const Plan& sample, size_t count);

 private:
  // Its first set in that field, or null.
  [[nodiscard]] const SetData* set_in(int field) const;

  std::optional<Catalog> only_;
  size_t lanes_;
};

}  // namespace warpside
