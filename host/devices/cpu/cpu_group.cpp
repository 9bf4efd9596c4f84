#include "host/devices/cpu/cpu_group.h"

#include <sched.h>

#include <thread>

#include "host/devices/cpu/cpu_device.h"

namespace warpside {
namespace {

constexpr size_t kDefaultBatch = 64;
// How long other calls wait for a CPU worker. A pause repeats the baby steps of one isogeny, so much shorter
// slices would cost the largest fields more than a percent.
constexpr std::chrono::milliseconds kSlice{25};

int usable_cpus() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) return CPU_COUNT(&cpus);
  return static_cast<int>(std::thread::hardware_concurrency());  // There are more than the set can hold.
}

size_t most_alone(const CpuKernels& lone, const Program& program) {
  size_t most = 0;
  Workloads::with_workload_of(
      program, [&]<class W>() { most = lone.of<W>()[kernel_of<W>(program)].jobs_in_time_of_pack; });
  return most;
}

}  // namespace

DeviceProfile cpu_profile(const CpuBackend& backend, const EngineOptions& options) {
  const size_t lanes = backend.kernels.of<Actions>()[0].lanes;
  return {.lanes = lanes,
          .width = lanes,
          .largest_batch = options.max_batch > 0 ? options.max_batch : kDefaultBatch,
          .merges = false,
          .seconds_per_cost = backend.seconds_per_product};
}

DeviceGroup cpu_group(const EngineOptions& options) {
  const CpuBackend& backend = cpu_backend(options.backend);
  const int threads = options.threads > 0 ? options.threads : usable_cpus();
  const std::string name(backend.name);
  DeviceGroup group{"cpu", name,
                    name + " (" + std::to_string(threads) + (threads == 1 ? " thread)" : " threads)"),
                    cpu_profile(backend, options)};
  const CpuKernels* lone = backend.lone_kernels;
  if (lone != nullptr)
    group.profile.most_alone = [lone](const Program& program) { return most_alone(*lone, program); };

  const SliceOptions slices{kSlice, options.lock_memory ? locked_memory() : WipingAllocator<uint8_t>()};
  const auto shaped = std::make_shared<CpuDevice::Shaped>();
  for (int i = 0; i < threads; i++)
    group.devices.push_back(std::make_unique<CpuDevice>(backend.kernels, slices, lone, shaped));
  return group;
}

}  // namespace warpside
