#include "warpside/sets.h"

#include <algorithm>

#include "host/actions/keys.h"
#include "host/actions/sets.h"

namespace warpside {

const SetData* find_set(const Catalog& catalog, std::string_view name) {
  const auto set =
      std::find_if(catalog.sets.begin(), catalog.sets.end(), [&](auto& s) { return s.name == name; });
  return set == catalog.sets.end() ? nullptr : &*set;
}

Status unknown_set(const Catalog& catalog) {
  std::string message = "unknown parameter set; the sets are";
  constexpr size_t kLongestMessage = 1000;  // gRPC drops a status of 8 KiB.
  for (const SetData& set : catalog.sets) {
    if (message.size() > kLongestMessage) return {Code::kUnknownSet, message + " and more"};
    message.append(" ").append(set.name);
  }
  return {Code::kUnknownSet, message};
}

SetInfo info_of(const SetData& set) {
  const Plan& plan = *set.plan;
  const auto* p = reinterpret_cast<const uint8_t*>(set.field->modulus.data());
  SetInfo info{.name = std::string(set.name),
               .prime_bits = set.field->bits,
               .primes = static_cast<size_t>(plan.prime_count),
               .private_key_bytes = private_key_bytes(set),
               .public_key_bytes = set.field->bytes(),
               .log2_keys = set.log2_keys,
               .compatible_with = std::string(set.compatible_with),
               .security = std::string(set.security),
               .has_plain_curves = set.curve_format == CurveFormat::kPlain,
               .p = Bytes(p, p + set.field->bytes()),
               .is_loaded = set.is_loaded};
  for (const Prime& prime : std::span(plan.primes).first(plan.prime_count))
    info.odd_primes.push_back(prime.degree);
  for (const Group& group : std::span(plan.groups).first(plan.group_count)) {
    info.group_sizes.push_back(group.size);
    info.group_bounds.push_back(group.bound);
  }
  return info;
}

std::vector<SetInfo> list_sets() { return list_sets(all_sets()); }

std::vector<SetInfo> list_sets(const Catalog& catalog) {
  std::vector<SetInfo> sets;
  sets.reserve(catalog.sets.size());
  for (const SetData& set : catalog.sets) sets.push_back(info_of(set));
  return sets;
}

}  // namespace warpside
