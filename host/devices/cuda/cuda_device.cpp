#include "host/devices/cuda/cuda_device.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/devices/cuda/local_memory.h"
#include "host/samples.h"
#include "host/self_test.h"

namespace warpside {
namespace {

// A sample round keeps groups with about this many bits of primes, which makes a few thousand products.
constexpr int kSampleBits = 170;
// Chains whose trails differ by less share their launches.
constexpr int kTrailStep = 512;

size_t jobs_at_once(const KernelVariant& variant, int ordinal) {
  return cuda::attribute(cudaDevAttrMultiProcessorCount, ordinal) *
         static_cast<size_t>(variant.budget->largest_block());
}

// Runs the jobs to their ends. run(pointers) advances them on the launcher.
template <class J, class Run>
Trial trial_of(Launcher<J>& launcher, std::vector<J> jobs, Run run) {
  Trial trial{jobs.size(), {}};
  std::vector<J*> running = pointers_to<J>(jobs);
  const ReleasesOnExit<Launcher<J>, J> guard{launcher, running};
  while (!running.empty()) {
    run(running);
    trial.time += launcher.kernel_time();
    std::erase_if(running, [](const J* job) { return !is_running(*job); });
  }
  return trial;
}

}  // namespace

Gpu::Findings& Gpu::findings_for(const CudaKernel& kernel) {
  const std::lock_guard lock(mutex_);
  return findings_[&kernel];
}

struct CudaDevice::Resources {
  explicit Resources(const GpuOptions& options)
      : actions(options.ordinal, stream, options.slice), chains(options.ordinal, stream, options.slice) {}

  cuda::Stream stream;
  Launcher<ActionJob> actions;
  Launcher<ChainJob> chains;
  cuda::DeviceArray<Plan> plans = cuda::device_array<Plan>(2);  // by Multiplier
  const ChainPlan* uploaded_tower = nullptr;                    // the field that the next two hold
  cuda::DeviceArray<ChainPlan> tower_plan = cuda::device_array<ChainPlan>(1);
  cuda::DeviceBuffer tables;
};

CudaDevice::CudaDevice(std::shared_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {}

CudaDevice::~CudaDevice() {
  if (resources_ == nullptr) return;
  resources_->actions.wipe_host();
  resources_->chains.wipe_host();
}

CudaDevice::Resources& CudaDevice::resources() {
  cuda::check(cudaSetDevice(gpu_->options.ordinal), "select the device");
  if (resources_ == nullptr) resources_ = std::make_unique<Resources>(gpu_->options);
  return *resources_;
}

template <class Measure>
KernelVariant CudaDevice::tuned(const CudaKernel& kernel, std::string_view field, Measure measure) {
  Gpu::Findings& findings = gpu_->findings_for(kernel);
  const std::lock_guard lock(findings.mutex);
  if (findings.variant) return *findings.variant;

  const GpuOptions& options = gpu_->options;
  std::string trials;
  const KernelVariant best = tune(kernel, options.limits, [&](const KernelVariant& variant) {
    const std::lock_guard alone(gpu_->launches);
    const Trial trial =
        measure(variant, std::min(options.most_jobs, warpside::jobs_at_once(variant, options.ordinal)));
    trials +=
        "\n  " + std::to_string(std::llround(trial.rate())) + " samples a second with " + variant.text();
    return trial;
  });
  if (options.on_notice)
    options.on_notice("computes in " + std::string(field) + " with " + best.text() + trials);
  return findings.variant.emplace(best);
}

KernelVariant CudaDevice::variant_for(const Plan& plan) {
  const CudaKernel& kernel = gpu_->options.actions[plan.field];
  const FieldData& field = gpu_->options.catalog.fields[plan.field];
  std::vector<Plan> samples;  // by Multiplier
  return tuned(kernel, field.name, [&](const KernelVariant& variant, size_t count) {
    if (samples.empty()) {
      // The field's own plan has every prime, and most users have a set.
      const auto set = std::ranges::find(gpu_->options.catalog.sets, &field, &SetData::field);
      const Plan& typical =
          &plan == field.plan && set != gpu_->options.catalog.sets.end() ? *set->plan : plan;
      for (const CostModel& costs : kernel.costs)
        samples.push_back(
            with_best_shapes(sample_plan(typical, std::max(1, field.bits / kSampleBits)), costs));
    }
    const auto shape = [&](int multiplier) -> const Plan& { return samples[multiplier]; };
    return trial_of(resources().actions, sample_jobs(samples[0], count),
                    [&](std::span<ActionJob* const> jobs) { advance_with(variant, plan.field, shape, jobs); });
  });
}

KernelVariant CudaDevice::variant_for(const ChainFieldData& tower) {
  return tuned(
      gpu_->options.chains[tower.plan->field], tower.name, [&](const KernelVariant& variant, size_t count) {
        return trial_of(resources().chains, sample_chains(count),
                        [&](std::span<ChainJob* const> jobs) { run_chains_with(variant, tower, jobs); });
      });
}

// The test fills every lane of one warp, and some of the next. A mixed launch starts with its FP64 warps.
template <class Test>
void CudaDevice::test_once(const CudaKernel& kernel, const KernelVariant& variant, Test test) {
  constexpr size_t kInLastWarp = 8;
  Gpu::Findings& findings = gpu_->findings_for(kernel);
  const std::lock_guard lock(findings.test_mutex);
  if (gpu_->has_answered_wrongly)
    throw WrongAnswer("a known-answer test on its other stream gave a wrong answer");
  if (findings.is_tested) return;
  try {
    test(variant.is_mixed() ? variant.fp64_warps * size_t{kWarpSize} + kInLastWarp
                            : std::min(kWarpSize + kInLastWarp, gpu_->options.most_jobs));
  } catch (const WrongAnswer&) {
    gpu_->has_answered_wrongly = true;
    throw;
  }
  findings.is_tested = true;
}

bool CudaDevice::prepare(const Plan& plan) {
  const Catalog& catalog = gpu_->options.catalog;
  test_once(gpu_->options.actions[plan.field], variant_for(plan),
            [&](size_t jobs) { self_test(*this, catalog, catalog.fields[plan.field], jobs); });
  return true;
}

bool CudaDevice::prepare(const ChainFieldData& tower) {
  test_once(gpu_->options.chains[tower.plan->field], variant_for(tower),
            [&](size_t jobs) { self_test(*this, tower, jobs); });
  return true;
}

// shape(multiplier) gives the plan with the isogenies that suit that multiplier.
template <class Shape>
size_t CudaDevice::advance_with(const KernelVariant& variant, int field, Shape shape,
                                std::span<ActionJob* const> jobs) {
  Resources& own = resources();
  const WarpMix mix{variant.fp64_warps, variant.budget->warps_per_scheduler};
  Plan* const plans = own.plans.get();
  for (const int multiplier : {0, 1}) {
    if (mix.uses(static_cast<Multiplier>(multiplier)))
      own.stream.upload(plans + multiplier, &shape(multiplier), 1);
  }
  return own.actions.advance({&gpu_->options.actions[field], variant, {plans, plans + 1}}, jobs);
}

size_t CudaDevice::advance(const Plan& plan, std::span<ActionJob* const> jobs) {
  const auto shape = [&](int multiplier) -> const Plan& {
    return gpu_->plans[multiplier].for_round(plan, jobs, gpu_->options.actions[plan.field].costs[multiplier]);
  };
  const KernelVariant variant = variant_for(plan);
  const std::shared_lock beside_others(gpu_->launches);
  return advance_with(variant, plan.field, shape, jobs);
}

size_t CudaDevice::run_chains_with(const KernelVariant& variant, const ChainFieldData& tower,
                                   std::span<ChainJob* const> jobs) {
  Resources& own = resources();
  const ChainPlan* before = std::exchange(own.uploaded_tower, nullptr);  // in case what follows throws
  auto* const tables = own.tables.room_for<uint32_t>(tower.tables.size());
  if (before != tower.plan) {
    own.stream.upload(own.tower_plan.get(), tower.plan, 1);
    own.stream.upload(tables, tower.tables.data(), tower.tables.size());
  }
  own.uploaded_tower = tower.plan;

  std::map<size_t, std::vector<ChainJob*>> by_trail;
  for (ChainJob* job : jobs)
    by_trail[(job->shape.trail_size() + kTrailStep - 1) / kTrailStep * kTrailStep].push_back(job);
  const CudaKernel* kernel = &gpu_->options.chains[tower.plan->field];
  const ChainPlan* plan = own.tower_plan.get();
  size_t warps = 0;
  for (const auto& [size, some] : by_trail)
    warps += own.chains.advance({kernel, variant, {plan, plan}, tables, size}, some);
  return warps;
}

size_t CudaDevice::run_chains(const ChainFieldData& tower, std::span<ChainJob* const> jobs) {
  const KernelVariant variant = variant_for(tower);
  const std::shared_lock beside_others(gpu_->launches);
  return run_chains_with(variant, tower, jobs);
}

void CudaDevice::release(std::span<ActionJob* const> jobs) {
  if (resources_ != nullptr) resources_->actions.release(jobs);
}

void CudaDevice::release(std::span<ChainJob* const> jobs) {
  if (resources_ != nullptr) resources_->chains.release(jobs);
}

// The host's copies go first, since the GPU may have failed.
void CudaDevice::wipe() {
  if (resources_ == nullptr) return;
  resources_->actions.wipe_host();
  resources_->chains.wipe_host();
  Resources& own = resources();
  own.actions.wipe_device();
  own.chains.wipe_device();
  LocalMemory::of(gpu_->options.ordinal).wipe(own.stream);
  own.stream.wait();
}

size_t CudaDevice::jobs_at_once(const Plan& plan) {
  return warpside::jobs_at_once(variant_for(plan), gpu_->options.ordinal);
}

std::chrono::duration<double> CudaDevice::kernel_time() const { return resources_->actions.kernel_time(); }

std::vector<std::span<const std::byte>> CudaDevice::memory_for_jobs() const {
  return resources_->actions.memory_for_jobs();
}

}  // namespace warpside
