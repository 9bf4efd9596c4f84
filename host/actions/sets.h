// Looks sets up in a catalog.
#pragma once

#include <string_view>

#include "params/catalog.h"
#include "warpside/sets.h"
#include "warpside/status.h"

namespace warpside {

// Those that are built in, and those loaded so far. What it refers to is never freed.
Catalog all_sets();

// Null if there is no such set.
const SetData* find_set(const Catalog& catalog, std::string_view name);

// Lists the names that exist. It does not repeat the caller's, which could be anything.
Status unknown_set(const Catalog& catalog);

SetInfo info_of(const SetData& set);
std::vector<SetInfo> list_sets(const Catalog& catalog);

}  // namespace warpside
