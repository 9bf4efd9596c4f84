// Turns the items of a request for isogeny chains into jobs, and finished jobs into results.
#pragma once

#include <optional>
#include <span>

#include "host/chains/compressed.h"
#include "host/chains/encoding.h"
#include "host/work.h"

namespace warpside {

class ChainTask final : public Work {
 public:
  using Towers = std::span<const TowerData>;

  // Refuses a request that is wrong as a whole. Faults of single items are found by start().
  static Status check(Towers towers, const Request& request);

  // Requires that check() passed.
  ChainTask(Towers towers, Request request);

  [[nodiscard]] Kind kind_of_items() const override { return {tower_->name, nullptr, false, tower_}; }
  [[nodiscard]] double cost_of_item() const override { return cost_; }
  std::unique_ptr<Started> start_items(size_t first, std::span<Result> results,
                                       const RandomSource& random) override;

  // Fills a zeroed job for the item, or gives the reason why not.
  Status start(size_t item, ChainJob& job) const;
  [[nodiscard]] Result finish(const ChainJob& job) const;

 private:
  Status load_basis(size_t item, ChainJob& job) const;
  Status load_scalar(size_t item, ChainJob& job) const;
  Status load_points(size_t item, ChainJob& job) const;

  const TowerData* tower_;
  ChainShape shape_{};
  Number degree_{};
  int degree_bits_ = 0;
  std::array<Number, kChainPrimes> prime_powers_{};
  Bytes fixed_basis_;  // if the field has one of this degree
  std::optional<CompressedFormat> format_;
  double cost_;
};

}  // namespace warpside
