#pragma once

#include <cstddef>

#include "host/device.h"
#include "params/catalog.h"

namespace warpside {

// In a field that a set of the catalog uses, `jobs` jobs validate a curve and act on it, and one more must
// find a curve ordinary. Throws std::runtime_error if the device fails or any answer is wrong.
void self_test(Device& device, const Catalog& catalog, const FieldData& field, size_t jobs);

// Likewise for a short chain.
void self_test(Device& device, const TowerData& tower, size_t jobs);

}  // namespace warpside
