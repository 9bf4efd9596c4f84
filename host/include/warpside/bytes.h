// Byte strings, public and secret.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <type_traits>
#include <vector>

namespace warpside {

// Zeroes memory in a way that no optimiser removes.
void wipe(void* memory, size_t size);

// Wipes each block before it is freed, the ones that a growing container leaves behind included. A copy of a
// container takes its memory from the same source.
template <class T>
struct WipingAllocator {
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  WipingAllocator() = default;
  explicit WipingAllocator(std::pmr::memory_resource* from) : source(from) {}
  template <class U>
  WipingAllocator(const WipingAllocator<U>& other) : source(other.source) {}

  T* allocate(size_t count) {
    if (source == nullptr) return std::allocator<T>().allocate(count);
    return static_cast<T*>(source->allocate(count * sizeof(T), alignof(T)));
  }

  void deallocate(T* block, size_t count) {
    wipe(block, count * sizeof(T));
    if (source == nullptr) return std::allocator<T>().deallocate(block, count);
    source->deallocate(block, count * sizeof(T), alignof(T));
  }

  bool operator==(const WipingAllocator&) const = default;

  std::pmr::memory_resource* source = nullptr;  // or the heap
};

// Memory that never goes to swap, as in `SecretBytes key(locked_memory())`. If the process has swap and may
// lock no more pages, a container that needs them throws std::runtime_error.
WipingAllocator<uint8_t> locked_memory();
// Locks the stack of the functions that the caller calls next, if they are of ordinary size. It throws
// likewise.
void lock_stack_below();

template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

using Bytes = std::vector<uint8_t>;
using SecretBytes = SecretVector<uint8_t>;

}  // namespace warpside
