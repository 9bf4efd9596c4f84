#include "host/cuda/launcher.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "host/cuda/local_memory.h"
#include "host/cuda/regroup.h"
#include "warpside/bytes.h"

namespace warpside {

struct Launcher::Buffers {
  uint32_t capacity;
  cuda::PinnedArray<Job> staged = cuda::pinned_array<Job>(capacity);
  cuda::DeviceArray<Job> jobs = cuda::device_array<Job>(capacity);
  cuda::DeviceArray<PackRange> packs = cuda::device_array<PackRange>(capacity / kWarpSize + kPhases);
  Regrouper regrouper{capacity};
};

Launcher::Launcher(int ordinal) : ordinal_(ordinal) {}

Launcher::~Launcher() = default;

size_t Launcher::advance(LaunchChoice choice, const Plan& plan, std::span<Job* const> jobs) {
  const auto count = static_cast<uint32_t>(jobs.size());
  if (buffers_ == nullptr || buffers_->capacity < count) {
    wipe_jobs();
    buffers_.reset();
    buffers_.reset(new Buffers{std::bit_ceil(count)});
  }
  auto& [capacity, staged, device_jobs, device_packs, regrouper] = *buffers_;
  unwiped_jobs_ = std::max<size_t>(unwiped_jobs_, count);
  for (uint32_t i = 0; i < count; i++) staged.get()[i] = *jobs[i];
  const std::vector<PackRange> packs = cut_packs(jobs, kWarpSize);

  {
    const auto reservation = LocalMemory::of(ordinal_).reserve(choice.kernel->local_bytes(), stream_);
    stream_.upload(plan_.get(), &plan, 1);
    stream_.upload(device_packs.get(), packs.data(), packs.size());
    stream_.upload(device_jobs.get(), staged.get(), count);
    regrouper.regroup(plan_.get(), device_jobs.get(), count, stream_);
    stream_.record(start_);
    choice.kernel->advance({plan_.get(), device_jobs.get(), regrouper.order(), device_packs.get(),
                            static_cast<uint32_t>(packs.size())},
                           choice.block, stream_.get());
    stream_.record(stop_);
    stream_.download(staged.get(), device_jobs.get(), count);
    stream_.wait();
  }

  for (uint32_t i = 0; i < count; i++) *jobs[i] = staged.get()[i];
  return packs.size();
}

float Launcher::milliseconds() const {
  float time = 0;
  cuda::check(cudaEventElapsedTime(&time, start_.get(), stop_.get()), "time a round");
  return time;
}

// The host's copy goes first, since the GPU may have failed.
void Launcher::wipe_jobs() {
  const size_t count = std::exchange(unwiped_jobs_, 0);
  if (count == 0) return;
  warpside::wipe(buffers_->staged.get(), count * sizeof(Job));
  stream_.zero(buffers_->jobs.get(), count);
  stream_.wait();
}

void Launcher::wipe() {
  wipe_jobs();
  LocalMemory::of(ordinal_).wipe(stream_);
  stream_.wait();
}

}  // namespace warpside
