// The sets that Warpside ships. tools/embed.py writes their definition from fields/, sets/ and plans/.
#pragma once

#include "params/catalog.h"

namespace warpside {

extern const Catalog kCatalog;

}  // namespace warpside
