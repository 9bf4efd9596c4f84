// The keys that a server holds: one for each file NAME.key in a folder.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "service/identity.h"
#include "service/key_file.h"
#include "warpside/request.h"

namespace warpside {

// Bytes in pages of their own, which are never swapped or dumped. Throws std::runtime_error if they
// cannot be locked.
class LockedBytes {
 public:
  explicit LockedBytes(std::span<const uint8_t> bytes);

  [[nodiscard]] std::span<const uint8_t> get() const { return {memory_.get(), size_}; }

 private:
  std::unique_ptr<uint8_t, void (*)(void*)> memory_;
  size_t size_;
};

struct HeldKey {
  std::string name;
  std::string set;
  std::shared_ptr<const LockedBytes> private_key;
  Bytes public_key;
  std::vector<std::string> allowed;

  [[nodiscard]] bool allows(const Caller& caller) const;
};

class KeyStore {
 public:
  // With no folder it holds nothing. The evaluator finds the public keys.
  KeyStore(std::string folder, Evaluator& evaluator) : folder_(std::move(folder)), evaluator_(evaluator) {}

  // Reads the folder again, and returns what is wrong with it. A bad file leaves its key as it was.
  // Only one thread may call this.
  std::vector<std::string> reload();

  // Null if there is no such key, or if it is closed to the caller.
  [[nodiscard]] std::shared_ptr<const HeldKey> find(const std::string& name, const Caller& caller) const;
  [[nodiscard]] std::vector<std::shared_ptr<const HeldKey>> open_to(const Caller& caller) const;
  [[nodiscard]] size_t size() const;

 private:
  using Keys = std::map<std::string, std::shared_ptr<const HeldKey>>;

  std::vector<std::string> names() const;
  std::string path_of(const std::string& name) const;
  KeyFile read(const std::string& name) const;
  // Closes a held key to those whom the file does not list. Returns whether it is the file's key.
  bool update(const std::string& name, const KeyFile& file);
  void add(const std::string& name, const KeyFile& file);
  void hold(HeldKey key);
  void withdraw_missing();

  const std::string folder_;
  Evaluator& evaluator_;
  mutable std::mutex mutex_;
  Keys keys_;
};

}  // namespace warpside
