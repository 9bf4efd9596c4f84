#include "warpside/engine.h"

#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <future>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "host/chains/chain_task.h"
#include "host/chains/fields.h"
#include "host/crews.h"
#include "host/scheduler/worker.h"
#include "host/sets.h"
#include "host/task.h"
#include "params/embedded.h"
#include "params/towers.h"

namespace warpside {
namespace {

EngineInfo describe(const std::vector<Crew>& crews, size_t max_queue) {
  EngineInfo info{};
  for (const Crew& crew : crews) {
    info.backend.append(info.backend.empty() ? "" : " + ").append(crew.description);
    info.batch_items += crew.profile.most * crew.devices.size();
  }
  info.max_queue = max_queue > 0 ? max_queue : 4 * std::max(info.batch_items, kMaxItemsPerCall);
  return info;
}

// With no names, all.
template <class Entry>
std::vector<Entry> named(std::span<const Entry> all, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (find_set(kCatalog, name) == nullptr &&
        std::ranges::find(kTowers, name, &TowerData::name) == kTowers.end())
      throw std::runtime_error("'" + name + "': " + unknown_set(kCatalog).message);
  }
  std::vector<Entry> entries;
  for (const Entry& entry : all) {
    if (names.empty() || std::ranges::find(names, entry.name) != names.end()) entries.push_back(entry);
  }
  return entries;
}

std::vector<CrewProfile> profiles_of(const std::vector<Crew>& crews) {
  std::vector<CrewProfile> profiles;
  profiles.reserve(crews.size());
  for (const Crew& crew : crews) profiles.push_back({crew.profile, crew.devices.size()});
  return profiles;
}

}  // namespace

// libsodium's own source aborts the process when it fails, which would cost every other job its result.
bool system_random(std::span<uint8_t> bytes) { return getentropy(bytes.data(), bytes.size()) == 0; }

class Engine::Impl {
 public:
  explicit Impl(EngineOptions options)
      : options_(std::move(options)),
        crews_(hire_crews(options_)),
        info_(describe(crews_, options_.max_queue)),
        queue_({info_.max_queue, options_.max_delay, options_.max_wait}, profiles_of(crews_)) {}

  // Apart from the constructor, so that the destructor stops the first threads if a later one cannot start.
  void start() {
    std::vector<std::future<Status>> tests;
    for (const Crew& crew : crews_) {
      for (const auto& device : crew.devices) {
        std::promise<Status> tested;
        tests.push_back(tested.get_future());
        threads_.emplace_back(&Impl::work, this, threads_.size(), std::cref(crew), device.get(),
                              std::move(tested));
      }
    }
    if (!options_.self_test) return;
    Status best = tests.front().get();
    for (auto& test : std::span(tests).subspan(1)) {
      if (test.get().ok()) best = {};
    }
    if (!best.ok()) throw std::runtime_error("every device has failed: " + best.message);
  }

  ~Impl() { queue_.close({Code::kUnavailable, "the engine is shutting down"}); }

  [[nodiscard]] const EngineInfo& info() const { return info_; }
  Queue& queue() { return queue_; }
  [[nodiscard]] Catalog catalog() const { return {kCatalog.fields, sets_}; }
  [[nodiscard]] std::span<const TowerData> towers() const { return towers_; }

  template <class T, class Parameters>
  void submit(const Parameters& served, Request request, Callback done) {
    if (Status status = T::check(served, request); !status.ok()) return done({status});
    queue_.push(std::make_shared<Call>(T(served, std::move(request)), std::move(done)));
  }

  [[nodiscard]] std::vector<DeviceState> devices() const {
    std::vector<DeviceState> states;
    size_t worker = 0;
    for (const Crew& crew : crews_) {
      DeviceState& state = states.emplace_back(DeviceState{crew.name, crew.devices.size(), 0});
      for (size_t i = 0; i < state.workers; i++) state.working += queue_.is_working(worker++) ? 1 : 0;
    }
    return states;
  }

 private:
  void work(size_t number, const Crew& crew, Device* device, std::promise<Status> tested) {
    std::fesetenv(
        FE_DFL_ENV);  // A thread inherits its rounding mode, and the FP64 multiplier needs this one.
    Worker worker(queue_, number, *device, crew.backend, options_);
    const Status status = options_.self_test ? worker.test(catalog(), towers_) : Status{};
    tested.set_value(status);
    if (status.ok()) worker.work();
  }

  EngineOptions options_;
  std::vector<SetData> sets_ = named(kCatalog.sets, options_.sets);
  std::vector<TowerData> towers_ = named(kTowers, options_.sets);
  std::vector<Crew> crews_;
  EngineInfo info_;
  Queue queue_;
  std::vector<std::jthread> threads_;
};

Engine::Engine(EngineOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium failed to start");
  impl_->start();
}

Engine::~Engine() = default;

void Engine::submit(Request request, Callback done) {
  if (is_about_chains(request.operation))
    return impl_->submit<ChainTask>(impl_->towers(), std::move(request), std::move(done));
  impl_->submit<Task>(impl_->catalog(), std::move(request), std::move(done));
}

std::vector<FieldInfo> Engine::fields() const { return list_fields(impl_->towers()); }

const EngineInfo& Engine::info() const { return impl_->info(); }

std::vector<SetInfo> Engine::sets() const { return list_sets(impl_->catalog()); }

std::vector<DeviceState> Engine::devices() const { return impl_->devices(); }

size_t Engine::queued_items() const { return impl_->queue().size(); }

}  // namespace warpside
