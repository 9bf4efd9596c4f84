#include "service/refusal_log.h"

#include <utility>

#include "service/log.h"

namespace warpside {
namespace {

constexpr std::chrono::seconds kPeriod{10};
constexpr size_t kMaxLines = 100;
constexpr size_t kMaxLinesOfCaller = 5;
constexpr size_t kLongestIdentities = 1024;

}  // namespace

void RefusalLog::record(const Caller& caller, std::string_view key, std::string_view cause) {
  std::string identities;
  for (const std::string& identity : caller.identities)
    identities += (identities.empty() ? "" : ", ") + identity;
  identities = identities.substr(0, kLongestIdentities);
  const std::string refusal = std::string(cause) + ": " + std::string(key);

  const std::lock_guard lock(mutex_);
  if (const auto now = std::chrono::steady_clock::now(); now >= period_end_) {
    period_end_ = now + kPeriod;
    logged_.clear();
    lines_ = 0;
  }
  if (lines_ == kMaxLines || logged_[identities].size() == kMaxLinesOfCaller ||
      !logged_[identities].insert(refusal).second) {
    unlogged_++;
    return;
  }
  lines_++;
  log::error("refused", "a call was refused: " + std::string(cause),
             {{"identity", identities},
              {"peer", caller.peer},
              {"key", key},
              {"unlogged", std::to_string(std::exchange(unlogged_, 0))}});
}

}  // namespace warpside
