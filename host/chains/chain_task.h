// Turns the items of a request for isogeny chains into jobs, and finished jobs into results.
#pragma once

#include <optional>
#include <span>

#include "host/chains/compressed.h"
#include "host/chains/encoding.h"
#include "host/chains/workload.h"
#include "host/workload/jobs_of_task.h"

namespace warpside {

inline bool is_about_compression(Operation operation) {
  return operation == Operation::kCompress || operation == Operation::kDecompress;
}

class ChainTask final : public Task {
 public:
  using Traits = Chains;

  // Requires a request that Chains::check has passed.
  ChainTask(std::span<const ChainFieldData> served, Request request);

  [[nodiscard]] Kind kind() const override;
  [[nodiscard]] double cost_of_item() const override { return cost_; }
  [[nodiscard]] std::unique_ptr<StartedJobs> start_items(size_t first, std::span<Result> results,
                                                         const RandomSource& random) const override;

  Status load(size_t item, const RandomSource& random, ChainJob& job, Result& result) const;
  static void resume(size_t /*item*/, ChainJob& /*job*/) {}
  void finish(const ChainJob& job, Result& result) const;
  [[nodiscard]] double cost_left(const ChainJob& job) const { return is_running(job) ? cost_ : 0; }

 private:
  [[nodiscard]] double products_for_large_primes() const;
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
