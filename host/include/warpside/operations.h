// Counts the field operations of a request, by running the real kernels.
#pragma once

#include "warpside/engine.h"

namespace warpside {

// Averages for one item. Work done in a lane that masks it out counts too.
struct OperationCounts {
  double multiplications;  // each term of a sum of products is one
  double squarings;
  int lanes;
  double reductions;  // modulo p: one for each product, square or sum of products
};

// Runs on the calling thread, with the batches of a CPU engine that has these options.
// Throws std::runtime_error if the request or any of its items fails.
OperationCounts count_operations(Request request, const EngineOptions& options);

}  // namespace warpside
