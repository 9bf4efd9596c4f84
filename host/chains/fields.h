#pragma once

#include <span>
#include <vector>

#include "params/tower.h"
#include "warpside/sets.h"

namespace warpside {

std::vector<FieldInfo> list_fields(std::span<const TowerData> towers);

}  // namespace warpside
