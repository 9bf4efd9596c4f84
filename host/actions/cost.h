// The work that a job has left, in multiplications of 512 bits. It reads public fields alone, and is
// within a factor of two for every set: the scheduler measures the rest.
#pragma once

#include "kernels/isogeny/job.h"
#include "params/catalog.h"

namespace warpside {

inline double cost_of(const FieldData& field, double steps, bool validates) {
  constexpr double kProductsPerStepAndBit = 3.7;
  constexpr double kStepsPerValidation = 8;
  const double size = field.bits / 512.0;
  return (steps + (validates ? kStepsPerValidation : 0)) * kProductsPerStepAndBit * field.bits * size * size;
}

inline double cost_left(const FieldData& field, const ActionJob& job) {
  return cost_of(field, job.total_debt, job.stage == Stage::kValidating);
}

}  // namespace warpside
