#include "host/devices/cpu/pack_runner.h"

#include <algorithm>
#include <exception>
#include <new>
#include <type_traits>
#include <utility>

#include "host/system/pages.h"
#include "host/system/stack.h"
#include "host/workload/packs.h"

namespace warpside {
namespace {

// The slot of a job whose round is under way.
constexpr uint32_t kPaused = 1;
constexpr uint32_t kNotStarted = 2;

// In bytes. A larger trail has pages of its own, which are wiped and given back when its pack ends.
constexpr size_t kLargestKeptTrail = 2 << 20;

template <class T>
void grow(SecretVector<T>& vector, size_t size) {
  if (vector.size() < size) vector = SecretVector<T>(size, vector.get_allocator());
}

template <class T>
void wipe_all(SecretVector<T>& vector) {
  wipe(vector.data(), vector.size() * sizeof(T));
}

}  // namespace

template <class W>
size_t PackRunner<W>::run(const Parameters& parameters, std::vector<Job*> jobs, const Kernel& wide,
                          const Kernel* lone) {
  const auto start_of_slice = std::chrono::steady_clock::now();
  const size_t packs = cut_packs<W>(jobs, wide.lanes).size();
  if (const auto held = std::ranges::find(jobs, kPaused, &Job::slot); held != jobs.end()) {
    const auto pack = std::ranges::find_if(
        paused_, [&](const RunningPack& one) { return std::ranges::count(one.jobs, *held) > 0; });
    RunningPack resumed = std::move(*pack);
    paused_.erase(pack);
    proceed(parameters, std::move(resumed));
    return packs;
  }
  // The last round of a plan repeats, and packs are fuller if no job starts it again before all have had it.
  if (std::ranges::count(jobs, kNotStarted, &Job::slot) > 0)
    std::erase_if(jobs, [](const Job* job) { return job->slot != kNotStarted; });
  for (Job* job : jobs) job->slot = kNotStarted;
  for (const auto [first, count] : cut_packs<W>(jobs, wide.lanes)) {
    const bool is_thin = lone != nullptr && count <= lone->jobs_in_time_of_pack;
    const Kernel& kernel = is_thin ? *lone : wide;
    for (size_t done = 0; done < count; done += kernel.lanes) {
      proceed(parameters, start(std::span(jobs).subspan(first + done, is_thin ? 1 : count), kernel));
      const bool has_paused = !spare_.has_value();
      if (has_paused || std::chrono::steady_clock::now() - start_of_slice > options_.length / 4) return packs;
    }
  }
  return packs;
}

template <class W>
auto PackRunner<W>::start(std::span<Job* const> jobs, const Kernel& kernel) -> RunningPack {
  RunningPack pack =
      std::exchange(spare_, std::nullopt)
          .value_or(RunningPack{SecretVector<Block>(options_.memory), SecretVector<Job>(options_.memory)});
  pack.jobs.assign(jobs.begin(), jobs.end());
  pack.lanes = pack.jobs;
  pack.kernel = &kernel;
  pack.fillers.assign(kernel.lanes - jobs.size(), W::filler(*jobs[0]));
  const size_t trail_size = W::trail_size(*jobs[0]) * kernel.trail_element_bytes / sizeof(Block) + 1;
  if (trail_size * sizeof(Block) > kLargestKeptTrail)
    pack.trail = SecretVector<Block>(WipingAllocator<Block>(&unlocked_pages()));
  try {
    grow(pack.trail, trail_size);
  } catch (const std::bad_alloc&) {
    throw NoMemoryForJobs();
  }
  for (Job& filler : pack.fillers) pack.lanes.push_back(&filler);
  try {
    grow(pack.released, kernel.lanes);
    grow(pack.saved, kernel.saved_bytes / sizeof(Block) + 1);
  } catch (const std::exception&) {
    pack.saved.clear();  // With no locked memory left to pause in, it runs to the end of its round.
  }
  return pack;
}

template <class W>
void PackRunner<W>::proceed(const Parameters& parameters, RunningPack pack) {
  static_assert(std::is_nothrow_move_constructible_v<RunningPack>, "or a growing vector would copy it");
  const Kernel& kernel = *pack.kernel;
  const bool resumes = pack.is_paused;
  TimeSlice slice;
  if (!pack.saved.empty()) {
    slice = {{pack.saved[0].bytes.data(), kernel.saved_bytes, resumes},
             coarse_nanoseconds() + options_.length.count()};
  }
  note_kernel_stack(kernel.stack_bytes);
  pack.is_paused = kernel.advance(parameters, pack.lanes.data(), pack.trail.data(), slice);
  for (Job* job : pack.jobs) job->slot = pack.is_paused ? kPaused : 0;
  if (pack.is_paused) return paused_.push_back(std::move(pack));

  wipe_all(pack.fillers);
  if (pack.trail.size() * sizeof(Block) > kLargestKeptTrail) pack.trail = SecretVector<Block>();
  wipe_all(pack.trail);
  if (resumes) {
    wipe_all(pack.saved);
    wipe_all(pack.released);
  }
  spare_ = std::move(pack);
}

template <class W>
void PackRunner<W>::release(std::span<Job* const> jobs) {
  for (Job* job : jobs) {
    if (std::exchange(job->slot, 0) != kPaused) continue;
    for (RunningPack& pack : paused_) {
      if (std::erase(pack.jobs, job) == 0) continue;
      const auto lane = std::ranges::find(pack.lanes, job);
      *lane = &(pack.released[lane - pack.lanes.begin()] = *job);
    }
  }
  std::erase_if(paused_, [](const RunningPack& pack) { return pack.jobs.empty(); });
}

template class PackRunner<Actions>;
template class PackRunner<Chains>;

}  // namespace warpside
