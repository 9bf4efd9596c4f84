#include "host/chains/fields.h"

#include <algorithm>

#include "host/chains/compressed.h"
#include "host/chains/encoding.h"
#include "params/chain_fields.h"

namespace warpside {

const ChainFieldData* find_field(std::span<const ChainFieldData> served, std::string_view name) {
  const auto field = std::ranges::find(served, name, &ChainFieldData::name);
  return field == served.end() ? nullptr : &*field;
}

Status unknown_field(std::span<const ChainFieldData> served) {
  std::string message = "unknown field; the fields are";
  for (const ChainFieldData& known : served) message.append(" ").append(known.name);
  return {Code::kUnknownSet, served.empty() ? "no field is served" : message};
}

std::vector<FieldInfo> list_fields() { return list_fields(kChainFields); }

std::vector<FieldInfo> list_fields(std::span<const ChainFieldData> served) {
  std::vector<FieldInfo> fields;
  for (const ChainFieldData& field : served) {
    const auto& [even, odd] = field.plan->sides;
    fields.push_back({std::string(field.name), field.bits, 2 * field.bytes(),
                      field.compresses ? CompressedFormat(field, Torsion::kEven).size() : 0,
                      degree_text(field, even.exponents), degree_text(field, odd.exponents),
                      encode_basis(field, even.basis), encode_basis(field, odd.basis)});
  }
  return fields;
}

}  // namespace warpside
