#include "service/key_store.h"

#include <sodium.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "service/files.h"
#include "service/key_file.h"
#include "service/log.h"

namespace warpside {

// sodium_malloc adds guard pages and tries to lock, but does not say whether it could.
LockedBytes::LockedBytes(std::span<const uint8_t> bytes)
    : memory_(static_cast<uint8_t*>(sodium_malloc(bytes.size())), sodium_free), size_(bytes.size()) {
  if (memory_ == nullptr || sodium_mlock(memory_.get(), size_) != 0)
    throw std::runtime_error("cannot lock the key in memory; each needs a page under `ulimit -l`");
  std::ranges::copy(bytes, memory_.get());
}

bool HeldKey::allows(const Caller& caller) const {
  return std::ranges::find_first_of(allowed, caller.identities) != allowed.end();
}

// Kubernetes keeps its own links in the folder, under names that start with a dot.
std::vector<std::string> KeyStore::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    const std::string name = entry.path().stem();
    if (entry.path().extension() == ".key" && !name.starts_with('.')) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::shared_ptr<const HeldKey> KeyStore::load(const std::string& name,
                                              const std::shared_ptr<const HeldKey>& before) {
  const std::string path = std::filesystem::path(folder_) / (name + ".key");
  const SecretText text = read_file(path, KeyFile::kLongest, Readers::kOwnerAndGroup);
  try {
    if (!std::ranges::all_of(
            name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_'; }))
      throw std::runtime_error("a key's name may have only letters, digits, dots, hyphens and underscores");
    const KeyFile file = KeyFile::parse({text.data(), text.size()});
    const bool is_same_key = before != nullptr && before->set == file.set &&
                             sodium_memcmp(before->private_key->get().data(), file.private_key.data(),
                                           file.private_key.size()) == 0;
    if (is_same_key && before->allowed == file.allowed) return before;

    HeldKey key{name, file.set, nullptr, {}, file.allowed};
    if (is_same_key) {
      key.private_key = before->private_key;
      key.public_key = before->public_key;
    } else {
      key.private_key = std::make_shared<LockedBytes>(file.private_key);
      const Response response = evaluator_.run({.set = file.set,
                                                .operation = Operation::kPublicKey,
                                                .secrets = {file.private_key},
                                                .client = "keys"});
      const Status& status = response.status.ok() ? response.results[0].status : response.status;
      if (!status.ok()) throw std::runtime_error(status.message);
      key.public_key.assign(response.results[0].curve.begin(), response.results[0].curve.end());
    }
    return std::make_shared<const HeldKey>(std::move(key));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

std::vector<std::string> KeyStore::reload() {
  if (folder_.empty()) return {};
  std::vector<std::string> present;
  try {
    present = names();
  } catch (const std::filesystem::filesystem_error& error) {
    return {"cannot read the folder " + folder_ + ": " + error.code().message()};
  }

  std::vector<std::string> complaints;
  Keys fresh;
  for (const std::string& name : present) {
    const auto before = keys_.contains(name) ? keys_.at(name) : nullptr;
    try {
      fresh[name] = load(name, before);
    } catch (const std::runtime_error& error) {
      complaints.emplace_back(error.what());
      if (before != nullptr) fresh[name] = before;
    }
  }
  {
    const std::lock_guard lock(mutex_);
    keys_.swap(fresh);
  }

  const Keys& old = fresh;
  for (const auto& [name, key] : keys_) {
    if (old.contains(name) && old.at(name) == key) continue;
    SecretText hex;
    append_hex(hex, key->public_key);
    log::info("key_loaded", "holding the key " + name,
              {{"key", name}, {"set", key->set}, {"public_key", {hex.data(), hex.size()}}});
  }
  for (const auto& [name, key] : old) {
    if (!keys_.contains(name)) log::info("key_removed", "no longer holding the key " + name, {{"key", name}});
  }
  return complaints;
}

std::shared_ptr<const HeldKey> KeyStore::find(const std::string& name, const Caller& caller) const {
  const std::lock_guard lock(mutex_);
  const auto found = keys_.find(name);
  return found != keys_.end() && found->second->allows(caller) ? found->second : nullptr;
}

std::vector<std::shared_ptr<const HeldKey>> KeyStore::open_to(const Caller& caller) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<const HeldKey>> open;
  for (const auto& [name, key] : keys_) {
    if (key->allows(caller)) open.push_back(key);
  }
  return open;
}

size_t KeyStore::size() const {
  const std::lock_guard lock(mutex_);
  return keys_.size();
}

}  // namespace warpside
