#include "cli/load/mix.h"

#include <algorithm>
#include <regex>
#include <stdexcept>

#include "cli/commands.h"

namespace warpside::cli {
namespace {

constexpr size_t kKnownItems = 16;
constexpr size_t kCheckedKeyPairs = 64;
constexpr int kBound = 5;

Bytes public_key_of(const Remote& server, const std::string& name, const std::string& set) {
  for (const HeldKeyInfo& key : server.held_keys()) {
    if (key.name == name && key.set == set) return key.public_key;
  }
  throw std::runtime_error("the server has no key '" + name + "' of " + set + " that is open to this client");
}

}  // namespace

Mix::Mix(const LoadOptions& options, const Remote& server)
    : call_size_(options.call_size), held_key_(options.held_key) {
  const std::regex form(R"(\s*([\w-]{1,64})(?::([\w-]{1,64}))?(?:=([1-9]\d{0,5}))?\s*)");
  std::vector<double> weights;
  for (const std::string& text : options.mix) {
    std::smatch parts;
    if (text.size() > 200 || !std::regex_match(text, parts, form))
      throw std::runtime_error("'" + text + "' is not SET[:OPERATION][=WEIGHT]");
    const SetInfo& set = named_set(server.sets(), parts[1]);
    const auto operation = operations().find(parts[2].matched ? parts[2].str() : "derive");
    if (operation == operations().end())
      throw std::runtime_error("there is no operation '" + parts[2].str() + "'");
    const bool is_held = operation->second == Operation::kDerive && !held_key_.empty();
    entries_.push_back(
        prepare(set, operation->second, is_held ? public_key_of(server, held_key_, set.name) : Bytes{}));
    weights.push_back(parts[3].matched ? std::stod(parts[3]) : 1);
  }
  weights_ = {weights.begin(), weights.end()};
}

Mix::Entry Mix::prepare(const SetInfo& set, Operation operation, const Bytes& held_public_key) {
  Entry entry{{.set = set.name, .operation = operation}};
  if (operation == Operation::kGenerate) return entry;
  const std::vector<KeyPair> pairs = local_.generate(set.name, kKnownItems);
  Request& inputs = entry.inputs;
  if (operation == Operation::kAct) inputs.bounds = {kBound};
  std::mt19937_64 random;
  for (size_t i = 0; i < kKnownItems; i++) {
    SecretBytes secret = pairs[i].private_key;
    if (operation == Operation::kAct || operation == Operation::kActPublicVartime) {
      secret.resize(set.primes);
      for (uint8_t& exponent : secret) exponent = random() % (2 * kBound + 1) - kBound;
    }
    const Bytes& curve = pairs[held_public_key.empty() ? i ^ 1 : i].public_key;
    if (operation != Operation::kValidate && operation != Operation::kTwist) inputs.secrets.push_back(secret);
    if (operation != Operation::kPublicKey) inputs.curves.push_back(curve);
  }
  // A server that took every key for valid must not pass.
  if (operation == Operation::kValidate) inputs.curves[0][0] ^= 1;

  Request locally = inputs;
  if (!held_public_key.empty()) {  // This process plays the held key's peers.
    locally.curves = {held_public_key};
    inputs.secrets.clear();
    inputs.held_key = held_key_;
  }
  Response response = local_.run(std::move(locally));
  require(response.status);
  entry.expected = std::move(response.results);
  return entry;
}

Mix::Choice Mix::choose(std::mt19937_64& random) { return {weights_(random), random() % kKnownItems}; }

Request Mix::request(Choice choice) const {
  const Request& all = entries_[choice.entry].inputs;
  Request request{.set = all.set,
                  .operation = all.operation,
                  .count = call_size_,
                  .bounds = all.bounds,
                  .held_key = all.held_key};
  for (size_t i = choice.first; i < choice.first + call_size_; i++) {
    if (!all.secrets.empty()) request.secrets.push_back(all.secrets[i % kKnownItems]);
    if (!all.curves.empty()) request.curves.push_back(all.curves[i % kKnownItems]);
  }
  return request;
}

bool Mix::is_right(Choice choice, const Response& response) {
  Entry& entry = entries_[choice.entry];
  size_t item = choice.first;
  return std::ranges::all_of(response.results, [&](const Result& result) {
    if (entry.expected.empty()) {
      const std::lock_guard lock(mutex_);
      if (entry.key_pairs.size() < kCheckedKeyPairs) entry.key_pairs.push_back(result);
      return result.status.ok();
    }
    const Result& answer = entry.expected[item++ % kKnownItems];
    return result.status.code == answer.status.code && result.curve == answer.curve;
  });
}

size_t Mix::wrong_key_pairs() {
  size_t wrong = 0;
  for (Entry& entry : entries_) {
    Request request{.set = entry.inputs.set, .operation = Operation::kPublicKey};
    for (const Result& pair : entry.key_pairs) request.secrets.push_back(pair.private_key);
    const Response response = local_.run(request);
    for (size_t i = 0; i < response.results.size(); i++)
      wrong += response.results[i].curve != entry.key_pairs[i].curve ? 1 : 0;
    entry.key_pairs.clear();
  }
  return wrong;
}

}  // namespace warpside::cli
