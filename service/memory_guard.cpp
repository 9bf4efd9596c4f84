#include "service/memory_guard.h"

#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <string>
#include <utility>

#include "service/log.h"

namespace warpside {
namespace {

using namespace std::chrono_literals;

// While the memory of ended connections is being freed, the heap may grow by this before more must end.
constexpr size_t kGrowthWhileFreeing = 32 << 20;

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

void end_costliest(Connections& connections) {
  for (const std::string& peer : connections.end_costliest())
    log::error("connection_ended", "memory is short, and a connection has sent much that makes no call",
               {{"peer", peer}});
}

}  // namespace

MemoryGuard::MemoryGuard(std::vector<Connections*> servers, size_t growth)
    : servers_(std::move(servers)),
      limit_(heap_in_use() + growth),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void MemoryGuard::watch(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  Clock::time_point freed_by;
  size_t last_resident = 0;
  while (!never.wait_for(lock, stop, 25ms, [&] { return stop.stop_requested(); })) {
    const size_t resident = resident_bytes();
    if (resident < limit_ || (Clock::now() < freed_by && resident < last_resident + kGrowthWhileFreeing))
      continue;
    if (heap_in_use() < limit_) {
      malloc_trim(0);
    } else {
      for (Connections* connections : servers_) end_costliest(*connections);
    }
    freed_by = Clock::now() + 1s;
    last_resident = resident_bytes();
  }
}

}  // namespace warpside
