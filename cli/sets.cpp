// The params command.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/decimal.h"
#include "cli/io.h"

namespace warpside::cli {
namespace {

std::string table_of(const std::vector<SetInfo>& sets) {
  size_t name_width = 0;
  size_t origin_width = 0;
  for (const SetInfo& set : sets) {
    name_width = std::max(name_width, set.name.size());
    origin_width = std::max(origin_width, set.compatible_with.size());
  }
  std::string text;
  const auto row = [&](const auto& name, const auto& bits, const auto& private_bytes,
                       const auto& public_bytes, const auto& keys, const auto& origin, const auto& security) {
    text += fmt::format("{:{}}  {:>4}  {:>7}  {:>6}  {:7}  {:{}}  {}\n", name, name_width, bits,
                        private_bytes, public_bytes, keys, origin, origin_width, security);
  };
  row("SET", "BITS", "PRIVATE", "PUBLIC", "KEYS", "COMPATIBLE WITH", "QUANTUM SECURITY");
  for (const SetInfo& set : sets) {
    row(set.name, set.prime_bits, fmt::format("{} B", set.private_key_bytes),
        fmt::format("{} B", set.public_key_bytes), fmt::format("2^{:.1f}", set.log2_keys),
        set.compatible_with, set.security);
  }
  return text;
}

std::string prime_of(const SetInfo& set) {
  if (set.p.empty()) throw std::runtime_error("the server is too old to give the details of its sets");
  SecretText text;
  append_decimal(text, set.p);
  return std::string(view_of(text));
}

int bits_of_exponent(const SetInfo& set) { return set.private_key_bytes < set.primes ? 4 : 8; }

std::string details_of(const SetInfo& set) {
  std::string text;
  const auto row = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) text += fmt::format("{:18}{}\n", name, value);
  };
  const auto list = [](const std::vector<uint32_t>& numbers) {
    std::string joined;
    for (const uint32_t number : numbers) joined += (joined.empty() ? "" : ",") + std::to_string(number);
    return joined;
  };
  row("set", set.name);
  row("compatible with", set.compatible_with);
  row("quantum security", set.security);
  row("keys", fmt::format("2^{:.1f}", set.log2_keys));
  row("private key", fmt::format("{} bytes: {} signed exponents of {} bits", set.private_key_bytes,
                                 set.primes, bits_of_exponent(set)));
  row("curve",
      fmt::format("{} bytes, little-endian: {}", set.public_key_bytes,
                  set.has_plain_curves ? "A" : fmt::format("A * 2^{} mod p", 8 * set.public_key_bytes)));
  row("p", prime_of(set));
  row("odd primes", list(set.odd_primes));
  row("group sizes", list(set.group_sizes));
  row("group bounds", list(set.group_bounds));
  return text;
}

// p is a string, since many readers would round so large a number.
nlohmann::ordered_json json_of(const SetInfo& set) {
  return {{"name", set.name},
          {"compatible_with", set.compatible_with},
          {"security", set.security},
          {"log2_keys", set.log2_keys},
          {"private_key_bytes", set.private_key_bytes},
          {"exponent_bits", bits_of_exponent(set)},
          {"public_key_bytes", set.public_key_bytes},
          {"has_plain_curves", set.has_plain_curves},
          {"prime_bits", set.prime_bits},
          {"p", prime_of(set)},
          {"odd_primes", set.odd_primes},
          {"group_sizes", set.group_sizes},
          {"group_bounds", set.group_bounds}};
}

std::string description_of(const std::vector<SetInfo>& sets, const ParamsOptions& options) {
  if (options.set) {
    const SetInfo& set = named_set(sets, *options.set);
    return options.json ? json_of(set).dump() + "\n" : details_of(set);
  }
  if (!options.json) return table_of(sets);
  auto list = nlohmann::ordered_json::array();
  for (const SetInfo& set : sets) list.push_back(json_of(set));
  return list.dump() + "\n";
}

}  // namespace

bool print_sets(const Target& target, const ParamsOptions& options) {
  const std::string text =
      description_of(target.server.empty() ? list_sets() : connect(target)->sets(), options);
  write_output({text.begin(), text.end()});
  return true;
}

}  // namespace warpside::cli
