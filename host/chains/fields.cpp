#include "host/chains/fields.h"

#include "host/chains/compressed.h"
#include "host/chains/encoding.h"
#include "params/towers.h"

namespace warpside {

std::vector<FieldInfo> list_fields() { return list_fields(kTowers); }

std::vector<FieldInfo> list_fields(std::span<const TowerData> towers) {
  std::vector<FieldInfo> fields;
  for (const TowerData& tower : towers) {
    fields.push_back({std::string(tower.name), tower.bits, 2 * tower.bytes(),
                      tower.compresses ? CompressedFormat(tower, 2).size() : 0,
                      degree_text(whole_degree(tower, true)), degree_text(whole_degree(tower, false)),
                      encode_basis(tower, tower.plan->torsion[0].basis),
                      encode_basis(tower, tower.odd_basis)});
  }
  return fields;
}

}  // namespace warpside
