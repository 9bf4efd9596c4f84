#include "host/system/locked_memory.h"

#include <sys/mman.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <memory_resource>
#include <mutex>
#include <stdexcept>
#include <string>

#include "host/system/pages.h"
#include "warpside/bytes.h"

namespace warpside {
namespace {

// The list has a line of headings. If it cannot be read, there may be swap.
bool machine_has_swap() {
  std::ifstream list("/proc/swaps");
  std::string line;
  return !std::getline(list, line) || std::getline(list, line);
}

// The limit of any group above the process binds it too.
bool control_group_forbids_swap() {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/") || line.starts_with("0::/..")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      std::string limit;
      std::ifstream("/sys/fs/cgroup" / group / "memory.swap.max") >> limit;
      if (limit == "0") return true;
      if (!group.has_relative_path()) break;
    }
  }
  return false;
}

class LockedPages final : public Pages {
  void* do_allocate(size_t size, size_t alignment) override {
    void* pages = Pages::do_allocate(size, alignment);
    try {
      lock_pages(pages, size);
    } catch (...) {
      do_deallocate(pages, size, alignment);
      throw;
    }
    return pages;
  }
};

// Small blocks share pages. The standard's synchronized pool would lock pages for every thread.
class LockedPool final : public std::pmr::memory_resource {
  void* do_allocate(size_t size, size_t alignment) override {
    const std::lock_guard lock(mutex_);
    return pool_.allocate(size, alignment);
  }

  void do_deallocate(void* block, size_t size, size_t alignment) override {
    const std::lock_guard lock(mutex_);
    pool_.deallocate(block, size, alignment);
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::mutex mutex_;
  LockedPages pages_;
  std::pmr::unsynchronized_pool_resource pool_{
      {.max_blocks_per_chunk = 64, .largest_required_pool_block = 8192}, &pages_};
};

}  // namespace

void lock_pages(const void* memory, size_t size) {
  if (mlock(memory, size) == 0 || !machine_has_swap() || control_group_forbids_swap()) return;
  throw std::runtime_error(
      "cannot keep keys out of swap: raise the limit on locked memory (`ulimit -l`) to 2 MiB for each worker "
      "thread and 2 MiB more, or use fewer threads, or give the process no swap");
}

[[gnu::noinline]] void lock_stack_below() {
  std::array<std::byte, 32 << 10> below;
  wipe(below.data(), below.size());  // A stack has no pages where it has never been.
  lock_pages(below.data(), below.size());
}

WipingAllocator<uint8_t> locked_memory() {
  static auto* const pool = new LockedPool;  // It outlives every static container.
  return WipingAllocator<uint8_t>(pool);
}

}  // namespace warpside
