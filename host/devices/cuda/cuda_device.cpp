#include "host/devices/cuda/cuda_device.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "host/devices/cuda/launcher.h"
#include "host/devices/cuda/local_memory.h"
#include "host/workload/direct_run.h"

namespace warpside {
namespace {

size_t jobs_at_once(const KernelVariant& variant, int ordinal) {
  return cuda::attribute(cudaDevAttrMultiProcessorCount, ordinal) *
         static_cast<size_t>(variant.budget->largest_block());
}

// For its stacks, and an eighth as much for its jobs.
bool has_room_for(const CudaKernel& kernel, int ordinal) {
  size_t available = 0;
  size_t total = 0;
  cuda::check(cudaMemGetInfo(&available, &total), "ask for its free memory");
  const size_t stacks = cuda::local_bytes(kernel.budgets[0].kernels.fp64) * cuda::resident_threads(ordinal);
  return stacks + stacks / 8 < available;
}

}  // namespace

struct CudaDevice::Resources {
  explicit Resources(const GpuOptions& options)
      : launchers(Workloads::make_each<Launcher>(options.ordinal, stream, options.slice)) {}

  template <class W>
  Launcher<W>& launcher() {
    return std::get<Launcher<W>>(launchers);
  }

  cuda::Stream stream;
  Workloads::Each<Launcher> launchers;
};

CudaDevice::CudaDevice(std::shared_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {}

CudaDevice::~CudaDevice() { wipe_host(); }

CudaDevice::Resources& CudaDevice::resources() {
  cuda::check(cudaSetDevice(gpu_->options.ordinal), "select the device");
  if (resources_ != nullptr) return *resources_;
  std::call_once(gpu_->room_is_measured, [this] {
    const CudaKernel& widest = gpu_->workload<Actions>().kernels.back();
    gpu_->lacks_room_for_widest = !has_room_for(widest, gpu_->options.ordinal);
  });
  resources_ = std::make_unique<Resources>(gpu_->options);
  return *resources_;
}

template <class W>
size_t CudaDevice::advance_with(const KernelVariant& variant, const Program& program, JobList jobs) {
  const auto& parameters = parameters_of<W>(program);
  std::vector<typename W::Job*> typed = jobs_of<W>(jobs);
  typename Launcher<W>::KernelCall call{&gpu_->workload<W>().kernels[kernel_of<W>(program)], variant};
  for (const Multiplier multiplier : {Multiplier::kInteger, Multiplier::kFp64}) {
    if (!variant.mix().uses(multiplier)) continue;
    call.parameters[multiplier] =
        &gpu_->shaped<W>(multiplier).for_round(parameters, typed, call.kernel->costs[multiplier]);
  }
  return resources().launcher<W>().advance(call, std::move(typed));
}

template <class W>
Trial CudaDevice::run_trial(const KernelVariant& variant, const typename W::Parameters& sample) {
  const GpuOptions& options = gpu_->options;
  const std::lock_guard alone(gpu_->launches);
  auto jobs =
      W::sample_jobs(sample, std::min(options.most_jobs, warpside::jobs_at_once(variant, options.ordinal)));
  const Program program = program_of<W>(sample);
  Trial trial{jobs.size(), {}};
  run_rounds<W>(*this, program, jobs, [&](JobList next) {
    advance_with<W>(variant, program, next);
    trial.time += resources_->launcher<W>().kernel_time();
  });
  return trial;
}

template <class W>
KernelVariant CudaDevice::variant_for(const Program& program) {
  Gpu::Tuning<W>& tuning = gpu_->tuning<W>(program);
  const std::lock_guard lock(tuning.mutex);
  if (tuning.variant) return *tuning.variant;

  const GpuOptions& options = gpu_->options;
  const auto& workload = gpu_->workload<W>();
  if (!tuning.sample) tuning.sample = workload.served.sample(parameters_of<W>(program));
  std::string trials;
  const auto measure = [&](const KernelVariant& variant) {
    const Trial trial = run_trial<W>(variant, *tuning.sample);
    trials +=
        "\n  " + std::to_string(std::llround(trial.rate())) + " samples a second with " + variant.text();
    return trial;
  };
  const KernelVariant best = tune(workload.kernels[kernel_of<W>(program)], options.limits, measure);
  if (options.on_notice) {
    options.on_notice("computes in " + std::string(workload.served.field_name(program)) + " with " +
                      best.text() + trials);
  }
  return tuning.variant.emplace(best);
}

// The test fills every lane of one warp, and some of the next. A mixed launch starts with its FP64 warps.
template <class W>
void CudaDevice::test_once(const Program& program) {
  constexpr size_t kInLastWarp = 8;
  const KernelVariant variant = variant_for<W>(program);
  Gpu::Testing& testing = gpu_->testing<W>(program);
  const std::lock_guard lock(testing.mutex);
  if (gpu_->has_answered_wrongly)
    throw WrongAnswer("a known-answer test on its other stream gave a wrong answer");
  if (testing.has_passed) return;
  const size_t jobs = variant.is_mixed() ? variant.fp64_warps * size_t{kWarpSize} + kInLastWarp
                                         : std::min(kWarpSize + kInLastWarp, gpu_->options.most_jobs);
  try {
    gpu_->workload<W>().served.self_test(*this, program, jobs);
  } catch (const WrongAnswer&) {
    gpu_->has_answered_wrongly = true;
    throw;
  }
  testing.has_passed = true;
}

bool CudaDevice::prepare(const Program& program) {
  Workloads::with_workload_of(program, [&]<class W>() { test_once<W>(program); });
  return true;
}

size_t CudaDevice::advance(const Program& program, JobList jobs) {
  size_t warps = 0;
  Workloads::with_workload_of(program, [&]<class W>() {
    const KernelVariant variant = variant_for<W>(program);
    const std::shared_lock beside_others(gpu_->launches);
    warps = advance_with<W>(variant, program, jobs);
  });
  return warps;
}

void CudaDevice::release(const Program& program, JobList jobs) {
  if (resources_ == nullptr) return;
  Workloads::with_workload_of(program,
                              [&]<class W>() { resources_->launcher<W>().release(jobs_of<W>(jobs)); });
}

void CudaDevice::wipe_host() {
  if (resources_ != nullptr)
    std::apply([](auto&... each) { (each.wipe_host(), ...); }, resources_->launchers);
}

// The host's copies go first, since the GPU may have failed.
void CudaDevice::wipe() {
  if (resources_ == nullptr) return;
  wipe_host();
  Resources& own = resources();
  std::apply([](auto&... each) { (each.wipe_device(), ...); }, own.launchers);
  LocalMemory::of(gpu_->options.ordinal).wipe(own.stream);
  own.stream.wait();
}

size_t CudaDevice::jobs_at_once(const Plan& plan) {
  return warpside::jobs_at_once(variant_for<Actions>(program_of<Actions>(plan)), gpu_->options.ordinal);
}

std::chrono::duration<double> CudaDevice::kernel_time() const {
  return resources_->launcher<Actions>().kernel_time();
}

std::vector<std::span<const std::byte>> CudaDevice::memory_for_jobs() const {
  return resources_->launcher<Actions>().memory_for_jobs();
}

}  // namespace warpside
