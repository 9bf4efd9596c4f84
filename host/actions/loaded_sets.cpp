// The sets that a process has added to those built in. They stay until it ends, since devices know a plan by
// its address.
#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <system_error>

#include "host/actions/plans.h"
#include "host/actions/set_file.h"
#include "host/actions/sets.h"
#include "params/chain_fields.h"
#include "params/embedded.h"

namespace warpside {
namespace {

constexpr size_t kMostLoadedSets = 256;

// A field that a file brought.
class LoadedField {
 public:
  LoadedField(const SetDescription& set, int index)
      : name_("field-of-" + set.name), plan_(plan_of_field(set, index)) {
    const Integer p = modulus_of(set);
    const size_t words = encoded_words(p);
    encoded_radix_ = ((Integer(1) << 64 * static_cast<int>(words)) % p).as<decltype(encoded_radix_)>();
    data = {name_,
            p.bits(),
            {plan_.modulus.words.data(), words},
            {plan_.modulus.encoded_one.data(), words},
            {encoded_radix_.data(), words},
            {},
            {},
            &plan_};
  }
  LoadedField(const LoadedField&) = delete;

  FieldData data{};

 private:
  std::string name_;
  Plan plan_;
  std::array<uint32_t, kMaxWords> encoded_radix_{};
};

// A set, and the catalog as it was once that had been added.
class LoadedSet {
 public:
  LoadedSet(SetDescription set, const Catalog& before)
      : description(std::move(set)),
        fields_(before.fields.begin(), before.fields.end()),
        sets_(before.sets.begin(), before.sets.end()) {
    const FieldData& field = find_or_add_field();
    plan_ = plan_of_set(description, *field.plan);
    if (!description.security.empty()) security_ += "; its file says: " + description.security;
    sets_.push_back({description.name, description.compatible_with, security_, description.log2_keys,
                     description.key_format, description.curve_format, &field, &plan_, true});
    catalog = {fields_, sets_};
  }
  LoadedSet(const LoadedSet&) = delete;

  const SetDescription description;
  Catalog catalog;

 private:
  const FieldData& find_or_add_field() {
    for (const SetData& other : sets_) {
      const std::span primes(other.plan->primes.data(), other.plan->prime_count);
      if (other.plan->twos == description.twos &&
          std::ranges::equal(primes, description.primes, {}, &Prime::degree))
        return *other.field;
    }
    field_ = std::make_unique<LoadedField>(description, static_cast<int>(fields_.size()));
    fields_.push_back(field_->data);
    return field_->data;
  }

  std::string security_ = "nobody has vouched for this set";
  std::unique_ptr<LoadedField> field_;
  Plan plan_{};
  std::vector<FieldData> fields_;
  std::vector<SetData> sets_;
};

constinit std::atomic<const Catalog*> latest_catalog = &kCatalog;

const SetData& add_set(SetDescription set) {
  static std::mutex mutex;
  static auto& loaded = *new std::deque<LoadedSet>;  // Workers may still read them while the process exits.
  const std::lock_guard lock(mutex);
  const Catalog before = all_sets();
  for (const LoadedSet& earlier : loaded) {
    if (earlier.description == set) return earlier.catalog.sets.back();
  }
  const bool names_a_field = std::ranges::count(kChainFields, set.name, &ChainFieldData::name) > 0;
  require_of_set(find_set(before, set.name) == nullptr && !names_a_field,
                 "the name " + set.name + " is taken by another " + (names_a_field ? "field" : "set"));
  require_of_set(loaded.size() < kMostLoadedSets,
                 "a process may load " + std::to_string(kMostLoadedSets) + " sets at most");
  const Catalog& after = loaded.emplace_back(std::move(set), before).catalog;
  latest_catalog = &after;
  return after.sets.back();
}

SetInfo load_text(std::string_view text, std::string_view default_name) {
  return info_of(add_set(parse_set_file(text, default_name, kCatalog.fields)));
}

// With one byte more than is allowed, if it has that many.
std::string read_set_file(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string text;
  for (std::array<char, 4096> block; file != nullptr && text.size() <= kLongestSetFile;) {
    const size_t size = std::fread(block.data(), 1, block.size(), file.get());
    text.append(block.data(), size);
    if (size < block.size()) break;
  }
  if (file == nullptr || std::ferror(file.get()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot read it");
  return text;
}

}  // namespace

Catalog all_sets() { return *latest_catalog; }

SetInfo load_set(std::string_view json) { return load_text(json, {}); }

SetInfo load_set_file(const std::string& path) try {
  return load_text(read_set_file(path), std::filesystem::path(path).stem().string());
} catch (const std::runtime_error& error) {
  throw std::runtime_error(path + ": " + error.what());
}

}  // namespace warpside
