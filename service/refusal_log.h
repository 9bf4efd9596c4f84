// Logs who was refused which key, but only so often that no caller can flood the log or crowd others out of
// it.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "service/identity.h"

namespace warpside {

class RefusalLog {
 public:
  void record(const Caller& caller, std::string_view key, std::string_view cause);

 private:
  std::mutex mutex_;
  std::chrono::steady_clock::time_point period_end_;
  std::map<std::string, std::set<std::string>> logged_;  // in this period, by identities
  size_t lines_ = 0;                                     // in this period
  size_t unlogged_ = 0;                                  // since the last line
};

}  // namespace warpside
