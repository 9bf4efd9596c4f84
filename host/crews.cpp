#include "host/crews.h"

#include <sched.h>

#include <stdexcept>
#include <thread>

#include "host/cpu/cpu_device.h"

namespace warpside {
namespace {

const CpuKernels* ifma_kernels() {
#ifdef __x86_64__
  // These also check that the operating system saves the AVX-512 registers.
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma")) return &kIfmaKernels;
#endif
  return nullptr;
}

int usable_cpus() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) return CPU_COUNT(&cpus);
  return static_cast<int>(std::thread::hardware_concurrency());  // There are more than the set can hold.
}

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

Crew hire_cpu_crew(const EngineOptions& options) {
  const CpuKernels& kernels = cpu_kernels(options.backend);
  const int threads = options.threads > 0 ? options.threads : usable_cpus();
  const std::string name = &kernels == &kPortableKernels ? "portable" : "avx512";
  Crew crew{name,
            name + " (" + std::to_string(threads) + (threads == 1 ? " thread)" : " threads)"),
            {.most = options.max_batch > 0 ? options.max_batch : kDefaultCpuBatch,
             .multiple = static_cast<size_t>(kernels.plain[0].lanes),
             .shares = static_cast<size_t>(threads)}};
  const auto plans = std::make_shared<ShapedPlans>();
  for (int i = 0; i < threads; i++) crew.devices.push_back(std::make_unique<CpuDevice>(kernels.plain, plans));
  return crew;
}

}  // namespace

std::string why_unavailable(Backend backend) {
  if (backend == Backend::kCuda) return why_no_gpu();
  if (backend == Backend::kAvx512 && ifma_kernels() == nullptr) return "this CPU has no AVX-512 IFMA";
  return {};
}

const CpuKernels& cpu_kernels(Backend backend) {
  require(backend != Backend::kCuda, "this needs a CPU back end");
  const std::string complaint = why_unavailable(backend);
  require(complaint.empty(), complaint);
  const CpuKernels* ifma = ifma_kernels();
  return backend == Backend::kPortable || ifma == nullptr ? kPortableKernels : *ifma;
}

std::vector<Crew> hire_crews(const EngineOptions& options) {
  require(options.threads >= 0 && options.threads <= 4096, "there may be 4096 threads at most");
  require(options.max_batch <= size_t{1} << 20, "a batch may have 1048576 items at most");
  require(options.max_delay.count() >= 0 && options.max_delay <= std::chrono::hours(1),
          "the delay of a batch must be from zero to an hour");
  require(options.gpu_block >= 32 && options.gpu_block <= 256 && options.gpu_block % 32 == 0,
          "a GPU block must be a multiple of 32 threads, up to 256");

  std::vector<Crew> crews;
  if (options.backend == Backend::kCuda) {
    crews.push_back(hire_gpu_crew(options));
    return crews;
  }
  crews.push_back(hire_cpu_crew(options));
  if (options.backend == Backend::kAuto && why_no_gpu().empty()) {
    // A GPU takes as long for one job as for thousands: about what a core needs for 16 packs.
    const size_t cpu_backlog = 16 * crews[0].appetite.multiple * crews[0].devices.size();
    crews.push_back(hire_gpu_crew(options));
    crews[1].appetite.fewest = cpu_backlog;
  }
  return crews;
}

}  // namespace warpside
