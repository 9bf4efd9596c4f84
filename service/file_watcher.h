// Reads a server's key and TLS files every second. Polling follows the links that Kubernetes swaps, which a
// watch on the files would miss.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <string>
#include <thread>
#include <vector>

#include "service/key_store.h"
#include "service/tls.h"

namespace warpside {

class FileWatcher {
 public:
  // Returns once every key is held. Throws std::runtime_error if any file is bad.
  FileWatcher(KeyStore& keys, TlsOptions tls);

  [[nodiscard]] size_t bad_files() const { return bad_files_; }
  // Zero without TLS.
  [[nodiscard]] std::chrono::system_clock::time_point certificate_expiry() const {
    return certificate_expiry_;
  }

 private:
  void read_files();
  [[nodiscard]] std::vector<std::string> errors() const;
  void watch(const std::stop_token& stop);

  KeyStore& keys_;
  const TlsOptions tls_;
  std::string tls_error_;
  std::atomic<size_t> bad_files_ = 0;
  std::atomic<std::chrono::system_clock::time_point> certificate_expiry_{};
  std::jthread thread_;
};

}  // namespace warpside
