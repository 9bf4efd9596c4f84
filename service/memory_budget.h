// Counts the memory that calls hold from their arrival until their answers have been sent. Thread safe.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "warpside/status.h"

namespace warpside {

// A client may have half of what the others leave, so that there is room for the next one too.
class MemoryBudget {
 public:
  // What one call holds, which is nothing at first.
  class Charge {
   public:
    Charge(MemoryBudget& budget, std::string client) : budget_(budget), client_(std::move(client)) {}
    Charge(Charge&& other) noexcept
        : budget_(other.budget_), client_(std::move(other.client_)), bytes_(std::exchange(other.bytes_, 0)) {}
    ~Charge() { set(0); }

    // Refuses, and adds nothing, if the budget has no room.
    [[nodiscard]] Status add(size_t bytes);
    // Whether there is room or not.
    void set(size_t bytes);

   private:
    MemoryBudget& budget_;
    std::string client_;
    size_t bytes_ = 0;
  };

  explicit MemoryBudget(size_t bytes) : limit_(bytes) {}

  [[nodiscard]] size_t used() const;

 private:
  const size_t limit_;
  mutable std::mutex mutex_;
  size_t used_ = 0;
  std::map<std::string, size_t> by_client_;  // none is zero
};

}  // namespace warpside
