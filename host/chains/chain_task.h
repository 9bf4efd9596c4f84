// Turns the items of a request for isogeny chains into jobs, and finished jobs into results.
#pragma once

#include <optional>
#include <span>

#include "host/chains/compressed.h"
#include "host/chains/encoding.h"
#include "host/scheduler/task.h"

namespace warpside {

class ChainTask final : public Task {
 public:
  using Served = std::span<const ChainFieldData>;

  // Refuses a request that is wrong as a whole. Faults of single items are found by start().
  static Status check(Served served, const Request& request);

  // Requires that check() passed.
  ChainTask(Served served, Request request);

  [[nodiscard]] Kind kind_of_items() const override { return {field_->name, nullptr, false, field_}; }
  [[nodiscard]] double cost_of_item() const override { return cost_; }
  std::unique_ptr<StartedJobs> start_items(size_t first, std::span<Result> results,
                                       const RandomSource& random) override;

  // Fills a zeroed job for the item, or gives the reason why not.
  Status start(size_t item, ChainJob& job) const;
  [[nodiscard]] Result finish(const ChainJob& job) const;

 private:
  Status load_basis(size_t item, ChainJob& job) const;
  Status load_scalar(size_t item, ChainJob& job) const;
  Status load_points(size_t item, ChainJob& job) const;

  const ChainFieldData* field_;
  ChainShape shape_{};
  Number degree_{};
  int degree_bits_ = 0;
  std::array<Number, kChainPrimes> prime_powers_{};
  Bytes fixed_basis_;  // if the field has one of this degree
  std::optional<CompressedFormat> format_;
  double cost_;
};

}  // namespace warpside
