// A thread whose stack has room for the deepest kernel, whatever the process gives its other threads.
#pragma once

#include <pthread.h>

#include <functional>

namespace warpside {

class Thread {
 public:
  // Throws std::system_error if the system has no thread or no memory to give.
  explicit Thread(std::function<void()> body);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  // Waits for the body to return.
  ~Thread();

  // Keeps as much of the stack as the kernels use out of swap. Throws as lock_pages does.
  void lock_stack() const;

 private:
  std::function<void()> body_;
  pthread_t handle_{};
};

}  // namespace warpside
