#pragma once

#include <unistd.h>

#include "warpside/status.h"

namespace warpside {

// The process that made something with threads. A child of fork() has its memory, and perhaps its locks, but
// not those threads.
class OwningProcess {
 public:
  [[nodiscard]] bool is_this_one() const { return getpid() == id_; }

  static Status refusal() {
    return {Code::kUnavailable,
            "the engine was made before this process was forked: make a new one in the child"};
  }

 private:
  pid_t id_ = getpid();
};

}  // namespace warpside
