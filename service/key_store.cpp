#include "service/key_store.h"

#include <sodium.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "service/files.h"
#include "service/log.h"

namespace warpside {
namespace {

bool is_same_key(const KeyFile& a, const KeyFile& b) {
  return a.set == b.set && a.private_key.size() == b.private_key.size() &&
         sodium_memcmp(a.private_key.data(), b.private_key.data(), a.private_key.size()) == 0;
}

// As when cn:mix10 has become cn:mix1. Files with no end to their last line are otherwise valid.
bool is_cut_short(const KeyFile& file, const std::vector<std::string>& allowed_before) {
  if (!file.ends_within_identity || std::ranges::count(allowed_before, file.allowed.back()) > 0) return false;
  return std::ranges::any_of(
      allowed_before, [&](const std::string& whole) { return whole.starts_with(file.allowed.back()); });
}

}  // namespace

bool HeldKey::allows(const Caller& caller) const {
  return !is_suspended && std::ranges::find_first_of(allowed, caller.identities) != allowed.end();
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
  const SecretText text =
      read_file(path_of(name), KeyFile::kLongest, Readers::kOwnerAndGroup, locked_memory());
  try {
    if (!std::ranges::all_of(
            name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_'; }))
      throw std::runtime_error("a key's name may have only letters, digits, dots, hyphens and underscores");
    KeyFile file = KeyFile::parse(view_of(text), locked_memory());
    if (const auto set = std::ranges::find(sets_, file.set, &SetInfo::name); set != sets_.end())
      file.check_prime(*set);
    if (keys_.contains(name) && is_cut_short(file, keys_.at(name)->allowed))
      throw std::runtime_error(
          "it ends in the middle of a name that it had before; if that is meant, end the line");
    return file;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path_of(name) + ": " + error.what());
  }
}

// Returns whether the file's key is the one that is held. If not, the held one serves until the other is
// ready, but only as both files allow.
bool KeyStore::update(const std::string& name, const KeyFile& file) {
  if (!keys_.contains(name) || keys_.at(name)->is_suspended) return false;
  const HeldKey& before = *keys_.at(name);
  const bool is_held = is_same_key(before, file);
  HeldKey key = before;
  if (is_held) {
    key = {file, name, before.public_key};
  } else {
    const std::set<std::string> listed(file.allowed.begin(), file.allowed.end());
    std::erase_if(key.allowed, [&](const std::string& who) { return !listed.contains(who); });
    key.is_hashed_only = key.is_hashed_only || file.is_hashed_only;
  }
  if (key.allowed != before.allowed || key.is_hashed_only != before.is_hashed_only) hold(std::move(key));
  return is_held;
}

void KeyStore::hold(HeldKey key) {
  const auto held = std::make_shared<const HeldKey>(std::move(key));
  {
    const std::lock_guard lock(mutex_);
    keys_[held->name] = held;
  }
  if (held->is_suspended) {
    return log::error("key_suspended", "the key " + held->name + " serves nobody until its file is mended",
                      {{"key", held->name}});
  }
  SecretText hex;
  append_hex(hex, held->public_key);
  log::info("key_loaded", "holding the key " + held->name,
            {{"key", held->name}, {"set", held->set}, {"public_key", view_of(hex)}});
}

// Copying the key could fail for want of locked memory, and a suspension must not. So the key is dropped, and
// is loaded again like a new one.
void KeyStore::suspend(const std::string& name) {
  if (keys_.contains(name) && !keys_.at(name)->is_suspended)
    hold({{"", {}, keys_.at(name)->allowed}, name, {}, true});
}

// A file is gone if it, its folder or the target of its link is.
void KeyStore::remove_missing() {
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

void KeyStore::read_folder() {
  if (folder_.empty()) return;
  remove_missing();
  sets_ = engine_.sets();
  unreadable_.clear();
  new_files_.clear();
  std::vector<std::string> present;
  try {
    lock_stack_below();
    present = names();
  } catch (const std::filesystem::filesystem_error& error) {
    unreadable_.push_back("cannot read the folder " + folder_ + ": " + error.code().message());
  } catch (const std::runtime_error& error) {
    unreadable_.emplace_back(error.what());
  }

  std::set<std::string> readable;
  for (const std::string& name : present) {
    try {
      if (KeyFile file = read(name); !update(name, file)) new_files_.emplace(name, std::move(file));
      readable.insert(name);
    } catch (const std::runtime_error& error) {
      unreadable_.emplace_back(error.what());
    }
  }
  for (const Keys held = keys_; const auto& [name, key] : held) {
    if (!readable.contains(name)) suspend(name);
  }

  std::erase_if(unloadable_, [&](const auto& entry) { return !new_files_.contains(entry.first); });
  to_load_.clear();
  for (const auto& [name, file] : new_files_) to_load_.insert(name);
  for (const PendingKeys& call : pending_) {
    for (const auto& [name, file] : call.files) {
      if (to_load_.contains(name) && is_same_key(file, new_files_.at(name))) to_load_.erase(name);
    }
  }
}

// One call for each set, and in all no more keys than the engine's queue holds.
void KeyStore::request_public_keys() {
  size_t room = std::min(engine_.info().max_queue, kMaxItemsPerCall);
  for (const PendingKeys& call : pending_) room -= std::min(room, call.files.size());
  std::map<std::string, std::pair<Request, PendingKeys>> by_set;
  for (; room > 0 && !to_load_.empty(); room--) {
    const std::string name = std::move(to_load_.extract(to_load_.begin()).value());
    try {
      KeyFile file = new_files_.at(name);
      auto& [request, call] = by_set[file.set];
      request.secrets.push_back(file.private_key);
      call.files.emplace(name, std::move(file));
    } catch (const std::runtime_error& error) {
      finish_loading(name, new_files_.at(name), {{Code::kBadRequest, error.what()}});
    }
  }
  for (auto& [set, entry] : by_set) {
    auto& [request, call] = entry;
    request.set = set;
    request.operation = Operation::kPublicKey;
    request.stop = closing_.get_token();
    request.client = "keys";
    call.response = engine_.run_async(std::move(request));
    pending_.push_back(std::move(call));
  }
}

// The file may have changed meanwhile, and its last reading counts.
void KeyStore::finish_loading(const std::string& name, const KeyFile& asked, const Result& result) {
  const auto file = new_files_.find(name);
  if (file == new_files_.end() || !is_same_key(file->second, asked)) return;
  if (result.status.ok()) {
    hold({std::move(file->second), name, {result.curve.begin(), result.curve.end()}});
    new_files_.erase(file);
    to_load_.erase(name);
    unloadable_.erase(name);
    return;
  }
  unloadable_[name] = path_of(name) + ": " + result.status.message;
  suspend(name);
}

bool KeyStore::load_new_keys() {
  pending_.remove_if([&](PendingKeys& call) {
    if (call.response.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    const Response response = call.response.get();
    for (size_t i = 0; const auto& [name, file] : call.files)
      finish_loading(name, file, response.status.ok() ? response.results[i++] : Result{response.status});
    return true;
  });
  request_public_keys();
  return !pending_.empty();
}

std::vector<std::string> KeyStore::errors() const {
  std::vector<std::string> errors = unreadable_;
  for (const auto& [name, message] : unloadable_) errors.push_back(message);
  return errors;
}

std::shared_ptr<const HeldKey> KeyStore::find(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = keys_.find(name);
  return found != keys_.end() ? found->second : nullptr;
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
  return std::ranges::count_if(keys_, [](const auto& entry) { return !entry.second->is_suspended; });
}

}  // namespace warpside
