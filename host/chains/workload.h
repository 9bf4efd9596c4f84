// Isogeny chains, their duals, and compression. host/workload/workload.h says what each member is for.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "host/workload/workload.h"
#include "kernels/chain/job.h"
#include "params/chain_field.h"

namespace warpside {

class Chains final : public Workload {
 public:
  explicit Chains(std::span<const ChainFieldData> served) : served_(served) {}

  [[nodiscard]] bool has_operation(Operation operation) const override;
  [[nodiscard]] Status check(const Request& request) const override;
  [[nodiscard]] std::unique_ptr<Task> task_for(Request request) const override;
  [[nodiscard]] std::vector<Program> programs() const override;
  [[nodiscard]] std::string_view field_name(const Program& program) const override;
  // Each job takes a short walk.
  void self_test(Device& device, const Program& program, size_t jobs) const override;

  using Job = ChainJob;
  using Parameters = ChainFieldData;
  // One plan suits every back end.
  struct Shaped {
    const Parameters& for_round(const Parameters& field, const auto& /*jobs*/, const auto& /*costs*/) {
      return field;
    }
  };
  static constexpr std::string_view kName = "chains";
  static constexpr bool kUsesHeldKeys = false;

  static int field_of(const Parameters& field) { return field.plan->field; }
  static int kernel_of(const Parameters& field) { return field.plan->field; }
  static const ChainPlan& plan_of(const Parameters& field) { return *field.plan; }
  static std::span<const uint32_t> tables_of(const Parameters& field) { return field.tables; }

  // A chain has a single round.
  static int progress(const Job& /*job*/) { return 0; }
  static ChainShape pack_key(const Job& job) { return job.shape; }
  static void sort_for_packs(const Parameters& field, std::vector<Job*>& jobs);
  static Job filler(const Job& first) { return first; }  // No lane is ever masked out.
  static size_t trail_size(const Job& job) { return job.shape.trail_size(); }
  static void apply_summary(Job& /*job*/, const auto& /*summary*/) {}

  static Parameters sample(const Parameters& field) { return field; }
  // Walks of a few dozen steps from the field's own basis.
  static std::vector<Job> sample_jobs(const Parameters& sample, size_t count);

 private:
  std::span<const ChainFieldData> served_;
};

}  // namespace warpside
