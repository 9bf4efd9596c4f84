// Byte strings, public and secret.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace warpside {

// Zeroes memory in a way that no optimiser removes.
void wipe(void* memory, size_t size);

// Wipes each block before it is freed, the ones that a growing container leaves behind included.
template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class U>
  explicit WipingAllocator(const WipingAllocator<U>& /*other*/) {}

  T* allocate(size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* block, size_t count) {
    wipe(block, count * sizeof(T));
    std::allocator<T>().deallocate(block, count);
  }

  bool operator==(const WipingAllocator&) const = default;
};

template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

using Bytes = std::vector<uint8_t>;
using SecretBytes = SecretVector<uint8_t>;

}  // namespace warpside
