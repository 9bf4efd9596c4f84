#include "host/devices/cuda/tuner.h"

#include <algorithm>
#include <span>

namespace warpside {
namespace {

constexpr std::chrono::seconds kLongestTuning{4};
constexpr int kFirstBlock = 64;

bool allows(const TuningLimits& limits, const KernelVariant& variant) {
  if (variant.budget->kernels.integer == nullptr)
    return variant.fp64_warps == variant.budget->warps_per_scheduler;
  if (variant.is_mixed() && !variant.budget->can_mix()) return false;
  switch (limits.multiplier) {
    case GpuMultiplier::kInteger:
      return variant.fp64_warps == 0;
    case GpuMultiplier::kFp64:
      return variant.fp64_warps == variant.budget->warps_per_scheduler;
    case GpuMultiplier::kMixed:
      return variant.budget->can_mix() ? variant.is_mixed() : variant.fp64_warps == 0;
    default:
      return variant.fp64_warps == 0 || limits.has_fast_fp64;
  }
}

// Those with the fewest FP64 warps come first. A field that lacks the given budget takes its first.
std::vector<KernelVariant> candidates_for(const CudaKernel& kernel, const TuningLimits& limits) {
  std::span<const RegisterBudget> budgets = kernel.budgets;
  if (limits.registers > 0) {
    const auto given = std::ranges::find(budgets, limits.registers, &RegisterBudget::registers);
    budgets = {given != budgets.end() ? given : budgets.begin(), 1};
  }
  std::vector<KernelVariant> candidates;
  for (const RegisterBudget& budget : budgets) {
    for (int fp64_warps = 0; fp64_warps <= budget.warps_per_scheduler; fp64_warps++) {
      const KernelVariant variant{&budget, fp64_warps, limits.block > 0 ? limits.block : kFirstBlock};
      if (allows(limits, variant)) candidates.push_back(variant);
    }
  }
  std::ranges::stable_sort(candidates, {}, &KernelVariant::fp64_warps);
  return candidates;
}

}  // namespace

std::string KernelVariant::text() const {
  const std::string registers = std::to_string(budget->registers()) + " registers";
  if (is_mixed()) {
    return "the fp64 multiplier in " + std::to_string(fp64_warps) + " of " +
           std::to_string(budget->warps_per_scheduler) + " warps and the integer one in the rest, and " +
           registers;
  }
  return std::string("the ") + (fp64_warps == 0 ? "integer" : "fp64") + " multiplier, " + registers +
         " and blocks of " + std::to_string(block);
}

KernelVariant tune(const CudaKernel& kernel, const TuningLimits& limits,
                   const std::function<Trial(const KernelVariant&)>& measure) {
  const std::vector<KernelVariant> candidates = candidates_for(kernel, limits);
  KernelVariant best = candidates.front();
  if (candidates.size() == 1 && (limits.block > 0 || best.is_mixed())) return best;

  double best_rate = 0;
  std::chrono::duration<double> spent{};
  const auto offer = [&](const KernelVariant& variant) {
    // The first trial also loads the code and raises the clock.
    for (int pass = 0; pass < 2 && spent < kLongestTuning; pass++) {
      const Trial trial = measure(variant);
      spent += trial.time;
      if (trial.rate() <= best_rate) continue;
      best_rate = trial.rate();
      best = variant;
    }
  };
  for (const KernelVariant& variant : candidates) offer(variant);
  if (limits.block > 0 || best.is_mixed()) return best;
  for (const int block : {32, 128, 256}) {
    if (best.budget->largest_block() % block == 0) offer({best.budget, best.fp64_warps, block});
  }
  return best;
}

}  // namespace warpside
