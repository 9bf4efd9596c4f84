// Memory that comes straight from the operating system, goes back to it when it is freed, and is in no core
// dump. The heap's statistics, by which a server judges its connections, do not count it.
#pragma once

#include <cstddef>
#include <memory_resource>

namespace warpside {

// Throws std::bad_alloc if there are none.
class Pages : public std::pmr::memory_resource {
 protected:
  void* do_allocate(size_t size, size_t alignment) override;
  void do_deallocate(void* pages, size_t size, size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
};

// It outlives every static container.
Pages& unlocked_pages();

}  // namespace warpside
