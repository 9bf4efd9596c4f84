#include "host/chains/fields.h"

#include "host/chains/compressed.h"
#include "host/chains/encoding.h"
#include "params/chain_fields.h"

namespace warpside {

std::vector<FieldInfo> list_fields() { return list_fields(kChainFields); }

std::vector<FieldInfo> list_fields(std::span<const ChainFieldData> served) {
  std::vector<FieldInfo> fields;
  for (const ChainFieldData& field : served) {
    fields.push_back({std::string(field.name), field.bits, 2 * field.bytes(),
                      field.compresses ? CompressedFormat(field, Torsion::kEven).size() : 0,
                      degree_text(whole_degree(field, true)), degree_text(whole_degree(field, false)),
                      encode_basis(field, field.plan->torsion[0].basis),
                      encode_basis(field, field.odd_basis)});
  }
  return fields;
}

}  // namespace warpside
