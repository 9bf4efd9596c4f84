#pragma once

#include <span>
#include <vector>

#include "params/chain_field.h"
#include "warpside/sets.h"

namespace warpside {

std::vector<FieldInfo> list_fields(std::span<const ChainFieldData> served);

}  // namespace warpside
