#pragma once

#include <cstddef>
#include <stdexcept>

#include "host/scheduler/device.h"
#include "params/catalog.h"

namespace warpside {

struct WrongAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// In a field that a set of the catalog uses, `jobs` jobs validate a curve and act on it, and one more must
// find a curve ordinary. Throws WrongAnswer, or another std::runtime_error if the device fails.
void self_test(Device& device, const Catalog& catalog, const FieldData& field, size_t jobs);

// Likewise for a short chain.
void self_test(Device& device, const ChainFieldData& tower, size_t jobs);

}  // namespace warpside
