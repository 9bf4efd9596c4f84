#include "host/system/pages.h"

#include <sys/mman.h>

#include <new>

namespace warpside {

void* Pages::do_allocate(size_t size, size_t /*alignment*/) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, size, MADV_DONTDUMP);
  return pages;
}

void Pages::do_deallocate(void* pages, size_t size, size_t /*alignment*/) { munmap(pages, size); }

Pages& unlocked_pages() {
  static auto* const pages = new Pages;
  return *pages;
}

}  // namespace warpside
