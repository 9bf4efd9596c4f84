#include "service/memory_budget.h"

namespace warpside {

Status MemoryBudget::Charge::add(size_t bytes) {
  if (bytes == 0) return {};
  const std::lock_guard lock(budget_.mutex_);
  const auto found = budget_.by_client_.find(client_);
  const size_t own = found == budget_.by_client_.end() ? 0 : found->second;
  if (budget_.used_ - own + 2 * (own + bytes) > budget_.limit_) {
    return {
        Code::kQueueFull,
        "calls in flight and unread answers hold all the memory that this client may have; try again later"};
  }
  budget_.by_client_[client_] += bytes;
  budget_.used_ += bytes;
  bytes_ += bytes;
  return {};
}

void MemoryBudget::Charge::set(size_t bytes) {
  if (bytes == bytes_) return;
  const std::lock_guard lock(budget_.mutex_);
  size_t& own = budget_.by_client_[client_];
  own = own - bytes_ + bytes;
  budget_.used_ = budget_.used_ - bytes_ + bytes;
  bytes_ = bytes;
  if (own == 0) budget_.by_client_.erase(client_);
}

size_t MemoryBudget::used() const {
  const std::lock_guard lock(mutex_);
  return used_;
}

}  // namespace warpside
