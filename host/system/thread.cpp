#include "host/system/thread.h"

#include <cstddef>
#include <system_error>
#include <utility>

#include "host/system/locked_memory.h"
#include "host/system/stack.h"

namespace warpside {
namespace {

// Sanitizers and the CUDA driver need more than the kernels. Pages that nothing touches cost no memory.
constexpr size_t kStackBytes = 8 << 20;
// What wipe_stack() clears, and the frames and thread-local variables above it.
constexpr size_t kUsedStackBytes = kKernelStackBytes + kHostStackBytes + (128 << 10);

}  // namespace

Thread::Thread(std::function<void()> body) : body_(std::move(body)) {
  const auto run = [](void* function) noexcept -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const int error = pthread_create(&handle_, &attributes, run, &body_);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(),
                            "cannot start a thread, for want of memory or of threads");
  }
}

Thread::~Thread() { pthread_join(handle_, nullptr); }

void Thread::lock_stack() const {
  pthread_attr_t attributes;
  if (const int error = pthread_getattr_np(handle_, &attributes); error != 0)
    throw std::system_error(error, std::generic_category(), "cannot find a thread's stack");
  void* bottom = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  lock_pages(static_cast<std::byte*>(bottom) + size - kUsedStackBytes, kUsedStackBytes);
}

}  // namespace warpside
