// The sets and the fields, for C.
#include <cstring>
#include <vector>

#include "warpside.h"
#include "warpside/sets.h"

namespace warpside::c_api {
namespace {

warpside_set view_of(const SetInfo& set) {
  return {.name = set.name.c_str(),
          .prime_bits = static_cast<size_t>(set.prime_bits),
          .private_key_bytes = set.private_key_bytes,
          .public_key_bytes = set.public_key_bytes,
          .log2_keys = set.log2_keys,
          .compatible_with = set.compatible_with.c_str(),
          .security = set.security.c_str(),
          .has_plain_curves = set.has_plain_curves,
          .p = set.p.data(),
          .prime_count = set.odd_primes.size(),
          .primes = set.odd_primes.data(),
          .group_count = set.group_sizes.size(),
          .group_sizes = set.group_sizes.data(),
          .group_bounds = set.group_bounds.data()};
}

warpside_field view_of(const FieldInfo& field) {
  return {.name = field.name.c_str(),
          .prime_bits = static_cast<size_t>(field.prime_bits),
          .element_bytes = field.element_bytes,
          .compressed_bytes = field.compressed_bytes,
          .even_degree = field.even_degree.c_str(),
          .odd_degree = field.odd_degree.c_str(),
          .even_basis = field.even_basis.data(),
          .odd_basis = field.odd_basis.data()};
}

template <class View, class Info, std::vector<Info> (*list)()>
class Listing {
 public:
  static const View* at(size_t index) noexcept try {
    static const Listing& kept = *new Listing;  // Other threads may still read it while the process exits.
    return index < kept.views_.size() ? &kept.views_[index] : nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }

  static const View* find(const char* name) noexcept {
    for (size_t i = 0; name != nullptr && at(i) != nullptr; i++) {
      if (std::strcmp(at(i)->name, name) == 0) return at(i);
    }
    return nullptr;
  }

 private:
  Listing() {
    for (const Info& info : infos_) views_.push_back(view_of(info));
  }

  std::vector<Info> infos_ = list();
  std::vector<View> views_;
};

using Sets = Listing<warpside_set, SetInfo, list_sets>;
using Fields = Listing<warpside_field, FieldInfo, list_fields>;

}  // namespace
}  // namespace warpside::c_api

const char* warpside_version() { return WARPSIDE_VERSION; }
const warpside_set* warpside_set_at(size_t index) { return warpside::c_api::Sets::at(index); }
const warpside_set* warpside_find_set(const char* name) { return warpside::c_api::Sets::find(name); }
const warpside_field* warpside_field_at(size_t index) { return warpside::c_api::Fields::at(index); }
const warpside_field* warpside_find_field(const char* name) { return warpside::c_api::Fields::find(name); }
