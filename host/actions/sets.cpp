#include "warpside/sets.h"

#include <algorithm>

#include "host/actions/keys.h"
#include "host/actions/sets.h"
#include "params/embedded.h"

namespace warpside {

const SetData* find_set(const Catalog& catalog, std::string_view name) {
  const auto set =
      std::find_if(catalog.sets.begin(), catalog.sets.end(), [&](auto& s) { return s.name == name; });
  return set == catalog.sets.end() ? nullptr : &*set;
}

Status unknown_set(const Catalog& catalog) {
  std::string message = "unknown parameter set; the sets are";
  for (const SetData& set : catalog.sets) message.append(" ").append(set.name);
  return {Code::kUnknownSet, message};
}

std::vector<SetInfo> list_sets() { return list_sets(kCatalog); }

std::vector<SetInfo> list_sets(const Catalog& catalog) {
  std::vector<SetInfo> sets;
  for (const SetData& set : catalog.sets) {
    sets.push_back({std::string(set.name), set.field->bits, static_cast<size_t>(set.plan->prime_count),
                    private_key_bytes(set), set.field->bytes(), set.log2_keys,
                    std::string(set.compatible_with), std::string(set.security)});
  }
  return sets;
}

}  // namespace warpside
