#include "warpside/engine.h"

#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdio>
#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

#include "host/chains/chain_task.h"
#include "host/chains/fields.h"
#include "host/devices/find_devices.h"
#include "host/scheduler/worker.h"
#include "host/actions/sets.h"
#include "host/actions/action_task.h"
#include "host/system/thread.h"
#include "params/embedded.h"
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

// With no names, all.
template <class Entry>
std::vector<Entry> named(std::span<const Entry> all, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (find_set(kCatalog, name) == nullptr &&
        std::ranges::find(kChainFields, name, &ChainFieldData::name) == kChainFields.end())
      throw std::runtime_error("'" + name + "': " + unknown_set(kCatalog).message);
  }
  std::vector<Entry> entries;
  for (const Entry& entry : all) {
    if (names.empty() || std::ranges::find(names, entry.name) != names.end()) entries.push_back(entry);
  }
  return entries;
}

}  // namespace

// libsodium's own source aborts the process when it fails, which would cost every other job its result.
bool system_random(std::span<uint8_t> bytes) { return getentropy(bytes.data(), bytes.size()) == 0; }

void print_warning(std::string_view warning) {
  std::fprintf(stderr, "warpside: %.*s\n", static_cast<int>(warning.size()), warning.data());
}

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
  [[nodiscard]] Catalog catalog() const { return {kCatalog.fields, sets_}; }
  [[nodiscard]] std::span<const ChainFieldData> towers() const { return towers_; }

  template <class T, class Parameters>
  void submit(const Parameters& served, Request request, Callback done) {
    if (Status status = T::check(served, request); !status.ok()) return done({status});
    const auto call = std::make_shared<Call>(T(served, std::move(request)), std::move(done));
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
    std::list<DeviceGroup> added(std::make_move_iterator(found.begin()), std::make_move_iterator(found.end()));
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
    Worker worker(queue_, number, device, group.backend, options_);
    const bool works = !options_.self_test || worker.test(catalog(), towers_).ok();
    tested.set_value();
    if (works) worker.work();
  }

  EngineOptions options_;
  GpuFinder find_gpus_;
  std::vector<SetData> sets_ = named(kCatalog.sets, options_.sets);
  std::vector<ChainFieldData> towers_ = named(kChainFields, options_.sets);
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

Engine::~Engine() = default;

void Engine::submit(Request request, Callback done) {
  if (is_about_chains(request.operation))
    return impl_->submit<ChainTask>(impl_->towers(), std::move(request), std::move(done));
  impl_->submit<ActionTask>(impl_->catalog(), std::move(request), std::move(done));
}

std::vector<FieldInfo> Engine::fields() const { return list_fields(impl_->towers()); }

const EngineInfo& Engine::info() const { return impl_->info(); }

std::vector<SetInfo> Engine::sets() const { return list_sets(impl_->catalog()); }

std::vector<DeviceState> Engine::devices() const { return impl_->devices(); }

size_t Engine::queued_items() const { return impl_->queue().size(); }

}  // namespace warpside
