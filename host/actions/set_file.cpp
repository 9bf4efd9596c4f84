#include "host/actions/set_file.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "kernels/isogeny/strategy.h"

namespace warpside {
namespace {

using nlohmann::json;
using std::to_string;
using KeyList = std::initializer_list<std::string_view>;

constexpr size_t kLongestName = 64;
constexpr size_t kLongestRemark = 200;
constexpr int kLargestDegree = UINT16_MAX;
constexpr int kMostObjects = 16;
constexpr int kDeepestStrategy = 254;

std::string in_quotes(std::string_view key) {
  const bool is_word = key.size() <= 24 && key.find_first_not_of(
                                               "abcdefghijklmnopqrstuvwxyz"
                                               "ABCDEFGHIJKLMNOPQRSTUVWXYZ2_- ") == key.npos;
  return is_word ? '"' + std::string(key) + '"' : "that is no word";
}

json parse_object(std::string_view text) {
  require_of_set(text.size() <= kLongestSetFile,
                 "it is longer than " + to_string(kLongestSetFile) + " bytes");
  require_of_set(text.find('\0') == text.npos, "it is not JSON in UTF-8: it has zero bytes, as UTF-16 does");
  std::set<std::string> keys;
  int objects = 0;
  const auto refuse_repeats = [&](int depth, json::parse_event_t event, const json& value) {
    // At the end of each object, the parser searches the list that holds it.
    if (event == json::parse_event_t::object_start && ++objects > kMostObjects)
      throw std::runtime_error("it has more JSON objects than any set needs");
    if (event == json::parse_event_t::key && depth == 1 && !keys.insert(value).second)
      throw std::runtime_error("the key " + in_quotes(value.get_ref<const std::string&>()) +
                               " is given twice");
    return true;
  };
  try {
    json object = json::parse(text, refuse_repeats);
    require_of_set(object.is_object(), "it must hold one JSON object");
    return object;
  } catch (const json::parse_error& error) {
    const std::string_view before = text.substr(0, std::max<size_t>(error.byte, 1) - 1);
    throw std::runtime_error("it is not JSON, from line " + to_string(std::ranges::count(before, '\n') + 1) +
                             " on");
  } catch (const json::out_of_range&) {
    throw std::runtime_error("it has a number that is out of range");
  }
}

void require_only(const json& object, KeyList known) {
  for (const auto& [key, value] : object.items())
    require_of_set(std::ranges::count(known, key) > 0, "it has the unknown key " + in_quotes(key));
}

bool is_within(const json& value, int least, int most) {
  return value.is_number_unsigned() && value.get<uint64_t>() - least <= static_cast<uint64_t>(most - least);
}

std::vector<int> numbers_at(const json& object, const std::string& key, int least, int most) {
  require_of_set(object.contains(key), in_quotes(key) + " is missing");
  const json& list = object[key];
  require_of_set(
      list.is_array() && std::ranges::all_of(list, [&](const json& n) { return is_within(n, least, most); }),
      in_quotes(key) + " must be a list of whole numbers from " + to_string(least) + " to " +
          to_string(most));
  return list;
}

// The first is the default.
template <class Enum>
Enum choice_at(const json& object, const std::string& key,
               std::initializer_list<std::pair<std::string_view, Enum>> choices) {
  std::string listed;
  for (const auto& [word, value] : choices) {
    if (!object.contains(key) || object[key] == word) return value;
    listed += (listed.empty() ? "" : " or ") + in_quotes(word);
  }
  throw std::runtime_error(in_quotes(key) + " must be " + listed);
}

// It ends up in tables and logs.
std::string remark_at(const json& object, const std::string& key, std::string_view otherwise = {}) {
  if (!object.contains(key)) return std::string(otherwise);
  require_of_set(object[key].is_string(), in_quotes(key) + " must be a string");
  const std::string text = object[key];
  const bool is_printable = std::ranges::all_of(text, [](char c) { return ' ' <= c && c <= '~'; });
  require_of_set(
      is_printable && text.size() <= kLongestRemark,
      in_quotes(key) + " must be up to " + to_string(kLongestRemark) + " printable ASCII characters");
  return text;
}

void check_name(const std::string& name) {
  require_of_set(!name.empty(), "\"name\" is missing");
  require_of_set(name.size() <= kLongestName && 'a' <= name[0] && name[0] <= 'z' &&
                     name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == name.npos,
                 "a set's name is a letter from a to z, and then up to " + to_string(kLongestName - 1) +
                     " more of a-z, 0-9 and -");
}

void read_primes(const json& field, SetDescription& set) {
  if (field.contains("twos")) {
    require_of_set(is_within(field["twos"], 2, kWidths.back() - 1),
                   "\"twos\" must be a whole number from 2 to " + to_string(kWidths.back() - 1));
    set.twos = field["twos"];
  }
  set.primes = numbers_at(field, "primes", 2, kLargestDegree);
  require_of_set(!set.primes.empty(), "\"primes\" is empty");
  for (int before = 0; const int prime : set.primes) {
    require_of_set(prime != 2, "\"primes\" lists the odd primes alone, and \"twos\" gives the power of two");
    for (int d = 2; d * d <= prime; d++) {
      if (prime % d == 0) throw std::runtime_error(to_string(prime) + " is not prime");
    }
    if (prime <= before) {
      const bool is_repeated = std::ranges::count(set.primes, prime) > 1;
      throw std::runtime_error(is_repeated ? "the prime " + to_string(prime) + " is repeated"
                                           : "the primes must be ascending, and " + to_string(prime) +
                                                 " follows " + to_string(before));
    }
    before = prime;
  }
  require_of_set(set.primes.size() <= kMaxPrimes, "there are " + to_string(set.primes.size()) +
                                                      " primes, and so p would have more than " +
                                                      to_string(kWidths.back()) + " bits");
}

void read_field(const json& file, std::span<const FieldData> fields, SetDescription& set) {
  if (!file.contains("field")) return read_primes(file, set);
  require_of_set(!file.contains("primes") && !file.contains("twos"),
                 "give either \"field\" or \"primes\" and \"twos\"");
  const json& field = file["field"];
  if (field.is_object()) {
    require_only(field, {"primes", "twos"});
    return read_primes(field, set);
  }
  std::string names;
  for (const FieldData& known : fields) {
    names.append(" ").append(known.name);
    if (field != known.name) continue;
    set.twos = known.plan->twos;
    for (int i = 0; i < known.plan->prime_count; i++) set.primes.push_back(known.plan->primes[i].degree);
    return;
  }
  throw std::runtime_error("\"field\" must have \"primes\", or be one of" + names);
}

void read_groups(const json& file, SetDescription& set) {
  const int count = static_cast<int>(set.primes.size());
  set.group_sizes =
      file.contains("group_sizes") ? numbers_at(file, "group_sizes", 1, count) : std::vector(count, 1);
  require_of_set(std::reduce(set.group_sizes.begin(), set.group_sizes.end()) == count,
                 "the group sizes must sum to the " + to_string(count) + " primes of the field");
  require_of_set(
      std::ssize(set.group_sizes) == count || (set.variant == Variant::kSigned && !set.is_derandomized),
      "only the signed, randomized variant has groups of several primes");
  for (int end = 0; const int size : set.group_sizes) {
    end += size;
    require_of_set(size == 1 || set.primes[end - 1] <= kLargestDegreeInGroup,
                   "a prime above " + to_string(kLargestDegreeInGroup) + " must have a group to itself");
  }

  require_of_set(!file.contains("bounds") || !file.contains("group_bounds"),
                 "give either \"group_bounds\" or \"bounds\"");
  const std::string key = file.contains("bounds") ? "bounds" : "group_bounds";
  require_of_set(file.contains(key),
                 "\"group_bounds\" is missing: give them, or let warpside-plan choose them");
  const int largest = set.is_derandomized ? 1 : set.key_format == KeyFormat::kInt4 ? 7 : kMaxBound;
  set.group_bounds = is_within(file[key], 0, largest) ? std::vector<int>(set.group_sizes.size(), file[key])
                                                      : numbers_at(file, key, 0, largest);
  require_of_set(set.group_bounds.size() == set.group_sizes.size(),
                 "there are " + to_string(set.group_sizes.size()) + " groups and " +
                     to_string(set.group_bounds.size()) + " bounds");
  const auto used = std::ranges::count_if(set.group_bounds, [](int bound) { return bound > 0; });
  require_of_set(used > 0, "every bound is zero");
  require_of_set(used > 1 || !set.is_derandomized, "a derandomized set needs two primes with bounds");
}

// Of the vectors whose absolute values sum to at most the bound, 2^k C(size, k) C(bound, k) have k nonzero
// ones.
double keys_of_group(Variant variant, int size, int bound) {
  if (variant != Variant::kSigned) return bound + 1;
  double keys = 0;
  double term = 1;
  for (int k = 0; k <= std::min(size, bound); k++) {
    keys += term;
    term *= 2.0 * (size - k) * (bound - k) / ((k + 1) * (k + 1));
  }
  return keys;
}

void count_keys(const json& file, SetDescription& set) {
  for (size_t g = 0; g < set.group_sizes.size(); g++) {
    const double bits = std::log2(keys_of_group(set.variant, set.group_sizes[g], set.group_bounds[g]));
    require_of_set(bits < 63, "a group must have under 2^63 keys");
    set.log2_keys += bits;
  }
  if (!file.contains("log2_keys")) return;
  require_of_set(file["log2_keys"].is_number(), "\"log2_keys\" must be a number");
  require_of_set(set.log2_keys >= file["log2_keys"].get<double>(),
                 "there are 2^" + to_string(set.log2_keys) + " keys, below the 2^" +
                     file["log2_keys"].dump() + " declared");
}

// A leaf names its group by the smallest prime, and `parted_at` is the depth of the list that parts it from
// the last. NOLINTNEXTLINE(misc-no-recursion)
void add_leaves(const json& node, const std::vector<int>& names, int depth, int parted_at, Strategy& round) {
  if (node.is_array()) {
    require_of_set(depth <= kDeepestStrategy, "a round of the plan is nested too deeply");
    for (size_t i = 0; i < node.size(); i++)
      add_leaves(node[i], names, depth + 1, i > 0 ? depth : parted_at, round);
    return;
  }
  const auto group =
      std::ranges::find(names, is_within(node, 1, kLargestDegree) ? node.get<int>() : 0) - names.begin();
  require_of_set(group < std::ssize(names), "a leaf of the plan is not the smallest prime of a group");
  require_of_set(std::ranges::count(round.steps, group) == 0, "a round of the plan has a leaf twice");
  round.steps.push_back(group);
  round.depths.push_back(parted_at);
}

// The most points that wait while one of steps [first, end) is taken.
// NOLINTNEXTLINE(misc-no-recursion)
int most_images(const Strategy& round, int first, int end, int sides) {
  if (end - first == 1) return 0;
  const int middle = split(round.depths.data(), first, end);
  return std::max((end - middle > 1 ? sides : 1) + most_images(round, first, middle, sides),
                  most_images(round, middle, end, sides));
}

void read_plan(const json& plan, SetDescription& set) {
  require_of_set(plan.contains("rounds") && plan["rounds"].is_array(), "the plan has no list of \"rounds\"");
  const size_t most_rounds = set.is_derandomized ? 1 : kMaxRounds;
  require_of_set(!plan["rounds"].empty() && plan["rounds"].size() <= most_rounds,
                 "the plan must have from 1 to " + to_string(most_rounds) + " rounds");
  std::vector<int> names;
  names.reserve(set.group_sizes.size());
  for (int first = 0; const int size : set.group_sizes)
    names.push_back(set.primes[std::exchange(first, first + size)]);

  size_t steps = 0;
  for (const json& nested : plan["rounds"]) {
    Strategy& round = set.rounds.emplace_back();
    add_leaves(nested, names, 0, 0, round);
    require_of_set(!round.steps.empty(), "a round of the plan is empty");
    require_of_set((steps += round.steps.size()) <= kMaxSteps,
                   "a plan may have " + to_string(kMaxSteps) + " steps at most");
    require_of_set(most_images(round, 0, static_cast<int>(round.steps.size()),
                               set.variant == Variant::kPositive ? 1 : 2) <= kMaxImages,
                   "a round of the plan keeps more than " + to_string(kMaxImages) + " points");
  }
  for (size_t g = 0; g < names.size(); g++) {
    require_of_set(set.group_bounds[g] == 0 || std::ranges::count(set.rounds.back().steps, g) > 0,
                   "the last round of the plan, which repeats, misses the leaf " + to_string(names[g]));
  }
}

}  // namespace

SetDescription parse_set_file(std::string_view text, std::string_view default_name,
                              std::span<const FieldData> fields) {
  const json file = parse_object(text);
  require_only(file,
               {"name", "twos", "primes", "field", "group_sizes", "group_bounds", "bounds", "variant",
                "derandomized", "private_key", "curves", "log2_keys", "compatible_with", "security", "plan"});
  SetDescription set;
  set.name = remark_at(file, "name", default_name);
  check_name(set.name);
  set.compatible_with = remark_at(file, "compatible_with", "any set's public keys on its prime");
  set.security = remark_at(file, "security");
  set.variant = choice_at<Variant>(
      file, "variant",
      {{"signed", Variant::kSigned}, {"positive", Variant::kPositive}, {"dummy-free", Variant::kDummyFree}});
  set.key_format =
      choice_at<KeyFormat>(file, "private_key", {{"int8", KeyFormat::kInt8}, {"int4", KeyFormat::kInt4}});
  set.curve_format = choice_at<CurveFormat>(
      file, "curves", {{"montgomery", CurveFormat::kMontgomery}, {"plain", CurveFormat::kPlain}});
  if (file.contains("derandomized")) {
    require_of_set(file["derandomized"].is_boolean(), "\"derandomized\" must be true or false");
    set.is_derandomized = file["derandomized"];
  }
  read_field(file, fields, set);
  require_of_set(set.key_format == KeyFormat::kInt8 || set.primes.size() % 2 == 0,
                 "int4 keys need an even number of primes");
  read_groups(file, set);
  count_keys(file, set);
  if (file.contains("plan")) read_plan(file["plan"], set);
  return set;
}

}  // namespace warpside
