#include "warpside/engine.h"

#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "host/crews.h"
#include "host/scheduler/worker.h"
#include "params/embedded.h"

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
    for (const Crew& crew : crews_) {
      for (const auto& device : crew.devices) {
        threads_.emplace_back([this, &crew, &device, number = threads_.size()] {
          std::fesetenv(
              FE_DFL_ENV);  // A thread inherits its rounding mode, and the FP64 multiplier needs this one.
          Worker(queue_, number, *device, crew.backend, options_).work();
        });
      }
    }
  }

  ~Impl() { queue_.close({Code::kUnavailable, "the engine is shutting down"}); }

  [[nodiscard]] const EngineInfo& info() const { return info_; }
  Queue& queue() { return queue_; }

 private:
  EngineOptions options_;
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
  if (Status status = Task::check(kCatalog, request); !status.ok()) {
    done({status});
    return;
  }
  impl_->queue().push(std::make_shared<Call>(Task(kCatalog, std::move(request)), std::move(done)));
}

const EngineInfo& Engine::info() const { return impl_->info(); }

size_t Engine::queued_items() const { return impl_->queue().size(); }

}  // namespace warpside
