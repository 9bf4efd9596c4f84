// Looks up the fields of chains.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "params/chain_field.h"
#include "warpside/sets.h"
#include "warpside/status.h"

namespace warpside {

// Null if there is no such field.
const ChainFieldData* find_field(std::span<const ChainFieldData> served, std::string_view name);

// Lists the names that exist. It does not repeat the caller's, which could be anything.
Status unknown_field(std::span<const ChainFieldData> served);

std::vector<FieldInfo> list_fields(std::span<const ChainFieldData> served);

}  // namespace warpside
