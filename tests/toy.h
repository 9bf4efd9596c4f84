// The sets of tests/params, whose primes are small enough to try everything.
#pragma once

#include "kernels/common/field.h"
#include "params/catalog.h"

namespace warpside::toy {

using Field = Width<64>;
using Widths = FieldList<Field>;

extern const Catalog kCatalog;

}  // namespace warpside::toy
