#include "service/key_store.h"

#include <sodium.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "service/files.h"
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

std::string KeyStore::path_of(const std::string& name) const {
  return std::filesystem::path(folder_) / (name + ".key");
}

KeyFile KeyStore::read(const std::string& name) const {
  const SecretText text = read_file(path_of(name), KeyFile::kLongest, Readers::kOwnerAndGroup);
  try {
    if (!std::ranges::all_of(
            name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_'; }))
      throw std::runtime_error("a key's name may have only letters, digits, dots, hyphens and underscores");
    return KeyFile::parse({text.data(), text.size()});
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path_of(name) + ": " + error.what());
  }
}

bool KeyStore::update(const std::string& name, const KeyFile& file) {
  if (!keys_.contains(name)) return false;
  HeldKey key = *keys_.at(name);
  const auto held = key.private_key->get();
  const bool is_same_key = key.set == file.set && held.size() == file.private_key.size() &&
                           sodium_memcmp(held.data(), file.private_key.data(), held.size()) == 0;
  if (is_same_key) key.allowed = file.allowed;
  std::erase_if(key.allowed,
                [&](const std::string& who) { return std::ranges::count(file.allowed, who) == 0; });
  if (key.allowed != keys_.at(name)->allowed) hold(std::move(key));
  return is_same_key;
}

void KeyStore::add(const std::string& name, const KeyFile& file) {
  auto locked = std::make_shared<LockedBytes>(file.private_key);
  const Response response = evaluator_.run(
      {.set = file.set, .operation = Operation::kPublicKey, .secrets = {file.private_key}, .client = "keys"});
  const Status& status = response.status.ok() ? response.results[0].status : response.status;
  if (!status.ok()) throw std::runtime_error(status.message);
  const SecretBytes& public_key = response.results[0].curve;
  hold({name, file.set, std::move(locked), {public_key.begin(), public_key.end()}, file.allowed});
}

void KeyStore::hold(HeldKey key) {
  const auto held = std::make_shared<const HeldKey>(std::move(key));
  {
    const std::lock_guard lock(mutex_);
    keys_[held->name] = held;
  }
  SecretText hex;
  append_hex(hex, held->public_key);
  log::info("key_loaded", "holding the key " + held->name,
            {{"key", held->name}, {"set", held->set}, {"public_key", {hex.data(), hex.size()}}});
}

// A file is gone if it, its folder or the target of its link is.
void KeyStore::withdraw_missing() {
  for (const Keys held = keys_; const auto& [name, key] : held) {
    std::error_code error;
    if (std::filesystem::exists(path_of(name), error) || error) continue;
    {
      const std::lock_guard lock(mutex_);
      keys_.erase(name);
    }
    log::info("key_removed", "no longer holding the key " + name, {{"key", name}});
  }
}

// Access ends first, since a new key waits in the engine's queue for its public key.
std::vector<std::string> KeyStore::reload() {
  if (folder_.empty()) return {};
  withdraw_missing();
  std::vector<std::string> present;
  try {
    present = names();
  } catch (const std::filesystem::filesystem_error& error) {
    return {"cannot read the folder " + folder_ + ": " + error.code().message()};
  }

  std::vector<std::string> complaints;
  std::map<std::string, KeyFile> fresh;
  for (const std::string& name : present) {
    try {
      if (KeyFile file = read(name); !update(name, file)) fresh.emplace(name, std::move(file));
    } catch (const std::runtime_error& error) {
      complaints.emplace_back(error.what());
    }
  }
  for (const auto& [name, file] : fresh) {
    try {
      add(name, file);
    } catch (const std::runtime_error& error) {
      complaints.push_back(path_of(name) + ": " + error.what());
    }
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
