#include "warpside/engine.h"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cfenv>
#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

#include "host/actions/sets.h"
#include "host/actions/workload.h"
#include "host/chains/fields.h"
#include "host/chains/workload.h"
#include "host/checked_options.h"
#include "host/devices/cpu/backend.h"
#include "host/devices/cuda/gpu_profile.h"
#include "host/devices/cuda/launch.h"
#include "host/devices/find_devices.h"
#include "host/scheduler/worker.h"
#include "host/system/process.h"
#include "host/system/thread.h"
#include "params/chain_fields.h"

namespace warpside {
namespace {

// Starting CUDA, tuning a field and testing it, as a guess.
constexpr Seconds kGpuStartUp{2};

EngineInfo describe(const std::list<DeviceGroup>& groups, size_t max_queue) {
  EngineInfo info{};
  for (const DeviceGroup& group : groups) {
    info.backend.append(info.backend.empty() ? "" : " + ").append(group.description);
    info.batch_items += group.profile.largest_batch * group.devices.size();
  }
  info.max_queue = max_queue > 0 ? max_queue : 4 * std::max(info.batch_items, kMaxItemsPerCall);
  return info;
}

size_t lanes_of_narrowest_pack(Backend backend) {
  return backend == Backend::kCuda ? kWarpSize : cpu_backend(backend).kernels.of<Actions>()[0].lanes;
}

// With no names, all.
template <class Entry>
std::vector<Entry> named(std::span<const Entry> all, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (find_set(all_sets(), name) == nullptr && find_field(kChainFields, name) == nullptr)
      throw std::runtime_error("'" + name + "': " + unknown_set(all_sets()).message);
  }
  std::vector<Entry> entries;
  for (const Entry& entry : all) {
    if (names.empty() || std::ranges::find(names, entry.name) != names.end()) entries.push_back(entry);
  }
  return entries;
}

}  // namespace

class Engine::Impl {
 public:
  Impl(EngineOptions options, GpuFinder find_gpus)
      : options_(checked(std::move(options))),
        find_gpus_(std::move(find_gpus)),
        awaits_gpus_(defers_gpus(options_)),
        queue_({0, options_.max_delay, options_.max_wait}, {}) {}

  // Apart from the constructor, so that the destructor stops the first threads if a later one cannot start.
  void start() {
    const std::vector<std::future<void>> tests = add(find_devices(options_, find_gpus_));
    if (!options_.self_test) return;
    for (const auto& test : tests) test.wait();
    if (const Status status = queue_.closed(); !status.ok()) throw std::runtime_error(status.message);
  }

  // A worker's callback may still submit a call, which must no longer start a search.
  ~Impl() {
    {
      const std::lock_guard lock(mutex_);
      awaits_gpus_ = false;
    }
    queue_.close({Code::kUnavailable, "the engine is shutting down"});
  }

  [[nodiscard]] const EngineInfo& info() const {
    const std::lock_guard lock(mutex_);
    return infos_.back();
  }
  Queue& queue() { return queue_; }
  [[nodiscard]] Catalog catalog() const { return actions_.served(); }
  [[nodiscard]] std::span<const ChainFieldData> chain_fields() const { return chain_fields_; }

  [[nodiscard]] bool is_in_its_process() const { return owner_.is_this_one(); }

  void submit(Request request, Callback done) {
    if (!is_in_its_process()) return done({OwningProcess::refusal()});
    const Workload& workload = **std::ranges::find_if(
        workloads_, [&](const Workload* one) { return one->has_operation(request.operation); });
    if (Status status = workload.check(request); !status.ok()) return done({status});
    const auto call = std::make_shared<Call>(workload.task_for(std::move(request)), std::move(done));
    if (awaits_gpus_ && queue_.would_gain_from(*call, kGpuStartUp, kGpuSecondsPerCost)) search_for_gpus();
    queue_.push(call);
  }

  [[nodiscard]] std::vector<DeviceState> devices() const {
    const std::lock_guard lock(mutex_);
    std::vector<DeviceState> states;
    size_t worker = 0;
    for (const DeviceGroup& group : groups_) {
      DeviceState& state = states.emplace_back(DeviceState{group.name, group.devices.size(), 0});
      for (size_t i = 0; i < state.workers; i++) state.working += queue_.is_working(worker++) ? 1 : 0;
    }
    return states;
  }

 private:
  void search_for_gpus() {
    const std::lock_guard lock(mutex_);
    if (!awaits_gpus_.exchange(false)) return;
    try {
      gpu_search_.emplace([this] { add_late_gpus(); });
    } catch (const std::system_error& error) {
      if (options_.on_warning) options_.on_warning(std::string("no GPU is used: ") + error.what());
    }
  }

  // The queue counts on each worker as soon as it is added, so it must close if one cannot start.
  void add_late_gpus() {
    try {
      add(find_optional_gpus(options_, find_gpus_));
    } catch (const std::exception& error) {
      queue_.close({Code::kUnavailable, error.what()});
    }
  }

  // Starts a worker for each device. Each future is ready once its worker has been tested, if it is to be.
  std::vector<std::future<void>> add(std::vector<DeviceGroup> found) {
    const std::lock_guard lock(mutex_);
    std::list<DeviceGroup> added(std::make_move_iterator(found.begin()),
                                 std::make_move_iterator(found.end()));
    if (added.empty()) return {};
    const auto first = added.begin();
    groups_.splice(groups_.end(), added);
    infos_.push_back(describe(groups_, options_.max_queue));
    for (auto group = first; group != groups_.end(); ++group)
      queue_.add_group({group->profile, group->devices.size()}, infos_.back().max_queue);

    std::vector<std::future<void>> tests;
    for (auto group = first; group != groups_.end(); ++group) {
      for (const auto& device : group->devices) {
        const auto tested = std::make_shared<std::promise<void>>();
        tests.push_back(tested->get_future());
        threads_.emplace_back(
            [=, this, number = threads_.size(), &device] { work(number, *group, *device, *tested); });
        if (options_.lock_memory) threads_.back().lock_stack();
      }
    }
    return tests;
  }

  void work(size_t number, const DeviceGroup& group, Device& device, std::promise<void>& tested) {
    // A thread inherits its rounding mode, and the FP64 multiplier needs this one.
    std::fesetenv(FE_DFL_ENV);
    Worker worker(queue_, number, device, group.backend, worker_options_);
    const bool works =
        !options_.self_test ||
        worker.test([&](Device& own, size_t jobs) { self_test(own, group.profile, jobs); }).ok();
    tested.set_value();
    if (works) worker.work();
  }

  void self_test(Device& device, const DeviceProfile& profile, size_t jobs) const {
    for (const Workload* workload : workloads_) {
      for (const Program& program : workload->programs()) {
        if (profile.takes({.name = {}, .program = program}) && !device.prepare(program))
          workload->self_test(device, program, jobs);
      }
    }
  }

  OwningProcess owner_;
  EngineOptions options_;
  WorkerOptions worker_options_{options_.random, options_.on_batch, options_.on_warning};
  GpuFinder find_gpus_;
  std::vector<SetData> sets_ = named(all_sets().sets, options_.sets);
  std::vector<ChainFieldData> chain_fields_ = named(kChainFields, options_.sets);
  Actions actions_{options_.sets.empty() ? std::optional<Catalog>() : Catalog{all_sets().fields, sets_},
                   lanes_of_narrowest_pack(options_.backend)};
  Chains chains_{chain_fields_};
  std::array<const Workload*, 2> workloads_{&actions_, &chains_};
  std::atomic<bool> awaits_gpus_;
  Queue queue_;

  mutable std::mutex mutex_;  // for the rest, which GPUs may join late
  std::list<DeviceGroup> groups_;
  std::list<EngineInfo> infos_;  // The last is current. Callers may still hold the one before.
  std::list<Thread> threads_;
  std::optional<Thread> gpu_search_;  // It ends first, since it may start threads.
};

Engine::Engine(EngineOptions options) : Engine(std::move(options), {}) {}

Engine::Engine(EngineOptions options, GpuFinder find_gpus)
    : impl_(std::make_unique<Impl>(std::move(options), std::move(find_gpus))) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium failed to start");
  impl_->start();
}

// A forked child has no workers to wait for, and must not touch the locks or the GPUs that they held.
Engine::~Engine() {
  if (!impl_->is_in_its_process()) static_cast<void>(impl_.release());
}

void Engine::submit(Request request, Callback done) { impl_->submit(std::move(request), std::move(done)); }

std::vector<FieldInfo> Engine::fields() const { return list_fields(impl_->chain_fields()); }

const EngineInfo& Engine::info() const { return impl_->info(); }

std::vector<SetInfo> Engine::sets() const { return list_sets(impl_->catalog()); }

std::vector<DeviceState> Engine::devices() const { return impl_->devices(); }

size_t Engine::queued_items() const { return impl_->queue().size(); }

}  // namespace warpside
