#include "service/memory_guard.h"

#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <string>
#include <utility>

#include "service/log.h"
#include "service/sleep.h"

namespace warpside {
namespace {

using namespace std::chrono_literals;

// Near the limit, it looks at the heap once a second, and whenever the process has grown by this.
constexpr size_t kGrowthBetweenChecks = 32 << 20;
// What gRPC may take to free the memory of connections that have ended.
constexpr auto kTimeToFree = 10s;

// This walks the allocator's free lists, and so is not for every tick.
size_t heap_in_use() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  const auto heap = mallinfo();
  return size_t{static_cast<unsigned>(heap.uordblks)} + static_cast<unsigned>(heap.hblkhd);
#endif
}

size_t resident_bytes() {
  size_t mapped = 0;
  size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace

MemoryGuard::MemoryGuard(std::vector<Connections*> servers, size_t growth)
    : servers_(std::move(servers)),
      limit_(heap_in_use() + growth),
      ceiling_(limit_ + growth / 2),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

size_t MemoryGuard::end_connections(EndConnections end) const {
  size_t ended = 0;
  for (Connections* connections : servers_) {
    for (const std::string& peer : (connections->*end)()) {
      log::error("connection_ended", "connections hold too much memory, and this may be one of them",
                 {{"peer", peer}});
      ended++;
    }
  }
  return ended;
}

void MemoryGuard::watch(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point next_check;
  Clock::time_point freed_by;
  size_t last_resident = 0;
  while (sleep_until(Clock::now() + 25ms, stop)) {
    const size_t resident = resident_bytes();
    if (resident < limit_ || (Clock::now() < next_check && resident < last_resident + kGrowthBetweenChecks))
      continue;
    const size_t heap = heap_in_use();
    size_t ended = 0;
    if (heap < limit_) {
      malloc_trim(0);
    } else if (heap > ceiling_) {
      ended = end_connections(&Connections::end_all);
    } else {
      ended = end_connections(&Connections::end_costliest) +
              end_connections(&Connections::end_those_without_calls);
      for (const EndConnections end : {&Connections::end_unix_sockets, &Connections::end_all}) {
        if (ended == 0 && Clock::now() > freed_by) ended = end_connections(end);
      }
    }
    if (ended > 0) freed_by = Clock::now() + kTimeToFree;
    next_check = Clock::now() + 1s;
    last_resident = resident_bytes();
  }
}

}  // namespace warpside
