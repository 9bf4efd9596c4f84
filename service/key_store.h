// The keys that a server holds: one for each file NAME.key in a folder. Every copy is in locked memory.
#pragma once

#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "service/identity.h"
#include "service/key_file.h"
#include "warpside/engine.h"

namespace warpside {

struct HeldKey : KeyFile {
  std::string name;
  Bytes public_key;
  bool is_suspended = false;  // because its file is bad

  [[nodiscard]] bool allows(const Caller& caller) const;
};

// Any thread may look keys up. The rest is for one thread at a time.
class KeyStore {
 public:
  // With no folder it holds nothing. The engine finds the public keys.
  KeyStore(std::string folder, Engine& engine) : folder_(std::move(folder)), engine_(engine) {}
  ~KeyStore() { closing_.request_stop(); }

  // Ends at once all access that the files no longer give. It never waits for the engine.
  void read_folder();
  // Holds the new keys whose public keys are ready, and asks for the others. Returns whether any are to come.
  bool load_new_keys();
  // What is wrong with the folder.
  [[nodiscard]] std::vector<std::string> errors() const;

  // Null if there is no such key.
  [[nodiscard]] std::shared_ptr<const HeldKey> find(const std::string& name) const;
  [[nodiscard]] std::vector<std::shared_ptr<const HeldKey>> open_to(const Caller& caller) const;
  // Without those that are suspended.
  [[nodiscard]] size_t size() const;

 private:
  using Keys = std::map<std::string, std::shared_ptr<const HeldKey>>;

  // One call for the public keys of some files, as they were then.
  struct PendingKeys {
    std::map<std::string, KeyFile> files;
    std::future<Response> response;
  };

  std::vector<std::string> names() const;
  std::string path_of(const std::string& name) const;
  KeyFile read(const std::string& name) const;
  bool update(const std::string& name, const KeyFile& file);
  void request_public_keys();
  void finish_loading(const std::string& name, const KeyFile& asked, const Result& result);
  void hold(HeldKey key);
  void suspend(const std::string& name);
  void remove_missing();

  const std::string folder_;
  Engine& engine_;
  std::stop_source closing_;

  std::vector<SetInfo> sets_;                      // that the engine served at the last reading
  std::vector<std::string> unreadable_;            // errors of the last reading
  std::map<std::string, KeyFile> new_files_;       // of the last reading, whose keys are not held
  std::map<std::string, std::string> unloadable_;  // why the engine gave no public key for some of those
  std::set<std::string> to_load_;
  std::list<PendingKeys> pending_;

  mutable std::mutex mutex_;  // for changing `keys_`, and for reading it on other threads
  Keys keys_;
};

}  // namespace warpside
