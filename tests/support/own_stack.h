#pragma once

#include <gtest/gtest.h>
#include <pthread.h>

#include <cstdint>
#include <functional>
#include <span>

namespace warpside::testing {

// Runs `body` on a thread with this stack, which can be examined afterwards.
inline void run_on_stack(std::span<uint8_t> stack, std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  pthread_t thread{};
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace warpside::testing
