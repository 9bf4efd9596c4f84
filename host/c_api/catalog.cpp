// The sets and the fields, for C.
#include <algorithm>
#include <atomic>
#include <memory>
#include <stdexcept>

#include "host/actions/sets.h"
#include "host/c_api/statuses.h"
#include "host/chains/fields.h"
#include "params/chain_fields.h"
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

// Each entry is made when it is first asked for, and never freed: other threads may still read it while the
// process exits. There is no lock, which a fork could leave held.
template <class Info>
class Entry {
 public:
  explicit Entry(Info info) : info_(std::move(info)) {}

  template <class Make>
  static auto at(size_t index, Make make) {
    static std::atomic<Entry*> first = nullptr;
    std::atomic<Entry*>* link = &first;
    for (size_t i = 0;; link = &link->load()->next_, i++) {
      if (*link == nullptr) {
        auto made = std::make_unique<Entry>(make(i));
        if (Entry* none = nullptr; link->compare_exchange_strong(none, made.get()))
          static_cast<void>(made.release());
      }
      if (i == index) return &link->load()->view_;
    }
  }

 private:
  const Info info_;
  const decltype(view_of(info_)) view_ = view_of(info_);
  std::atomic<Entry*> next_ = nullptr;
};

template <class Data>
size_t index_of(std::span<const Data> all, const char* name) {
  return name == nullptr ? all.size() : std::ranges::find(all, name, &Data::name) - all.begin();
}

const warpside_set* set_at(size_t index) noexcept try {
  const std::span<const SetData> sets = all_sets().sets;
  return index < sets.size() ? Entry<SetInfo>::at(index, [&](size_t i) { return info_of(sets[i]); })
                             : nullptr;
} catch (const std::exception&) {
  return nullptr;
}

const warpside_field* field_at(size_t index) noexcept try {
  const auto make = [](size_t i) { return list_fields(kChainFields.subspan(i, 1))[0]; };
  return index < kChainFields.size() ? Entry<FieldInfo>::at(index, make) : nullptr;
} catch (const std::exception&) {
  return nullptr;
}

const warpside_set* find_set_view(const char* name) {
  const std::span<const SetData> sets = all_sets().sets;
  const size_t index = index_of(sets, name);
  return index < sets.size() ? set_at(index) : nullptr;
}

const warpside_set* loaded_by(auto load, warpside_status* status) {
  const warpside_set* set = nullptr;
  const warpside_status outcome = guarded([&]() -> Status {
    try {
      set = find_set_view(load().name.c_str());
    } catch (const std::runtime_error& error) {
      return {Code::kBadRequest, error.what()};
    }
    if (set == nullptr) throw std::bad_alloc();
    return {};
  });
  write_status(outcome.code, outcome.message, status);
  return set;
}

}  // namespace
}  // namespace warpside::c_api

const char* warpside_version() { return WARPSIDE_VERSION; }
const warpside_set* warpside_set_at(size_t index) { return warpside::c_api::set_at(index); }
const warpside_set* warpside_find_set(const char* name) { return warpside::c_api::find_set_view(name); }
const warpside_field* warpside_field_at(size_t index) { return warpside::c_api::field_at(index); }

const warpside_field* warpside_find_field(const char* name) {
  return warpside_field_at(warpside::c_api::index_of(warpside::kChainFields, name));
}

const warpside_set* warpside_load_set(const char* json, size_t size, warpside_status* status) {
  return warpside::c_api::loaded_by(
      [&] {
        return warpside::load_set({json, json != nullptr ? size : 0});
      },
      status);
}

const warpside_set* warpside_load_set_file(const char* path, warpside_status* status) {
  return warpside::c_api::loaded_by([&] { return warpside::load_set_file(path != nullptr ? path : ""); },
                                    status);
}
