#include "service/file_watcher.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "service/log.h"
#include "service/sleep.h"

namespace warpside {
namespace {

constexpr std::chrono::seconds kBetweenReadings{1};
constexpr std::chrono::milliseconds kWhileLoading{10};

}  // namespace

FileWatcher::FileWatcher(KeyStore& keys, TlsOptions tls) : keys_(keys), tls_(std::move(tls)) {
  read_files();
  while (errors().empty() && keys_.load_new_keys()) std::this_thread::sleep_for(kWhileLoading);
  if (const auto found = errors(); !found.empty()) throw std::runtime_error(found.front());
  thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void FileWatcher::read_files() {
  keys_.read_folder();
  tls_error_.clear();
  try {
    if (tls_.is_set()) certificate_expiry_ = check_tls_files(tls_);
  } catch (const std::runtime_error& error) {
    tls_error_ = error.what();
  }
}

std::vector<std::string> FileWatcher::errors() const {
  std::vector<std::string> all = keys_.errors();
  if (!tls_error_.empty()) all.push_back(tls_error_);
  return all;
}

void FileWatcher::watch(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  std::set<std::string> known;
  auto next_reading = Clock::now() + kBetweenReadings;
  for (auto next = next_reading; sleep_until(next, stop);) {
    if (Clock::now() >= next_reading) {
      next_reading = Clock::now() + kBetweenReadings;
      read_files();
    }
    next = keys_.load_new_keys() ? Clock::now() + kWhileLoading : next_reading;
    const std::vector<std::string> found = errors();
    for (const std::string& message : found) {
      if (!known.contains(message)) log::error("bad_file", message);
    }
    known = {found.begin(), found.end()};
    bad_files_ = found.size();
  }
}

}  // namespace warpside
