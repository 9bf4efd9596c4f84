#include "warpside/engine.h"

#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "host/crews.h"
#include "host/queue.h"
#include "host/worker.h"
#include "params/embedded.h"

namespace warpside {
namespace {

EngineInfo describe(const std::vector<Crew>& crews, size_t max_queue) {
  EngineInfo info{};
  for (const Crew& crew : crews) {
    info.backend.append(info.backend.empty() ? "" : " + ").append(crew.description);
    info.batch_items += crew.appetite.most * crew.devices.size();
  }
  info.max_queue = max_queue > 0 ? max_queue : 4 * std::max(info.batch_items, kMaxItemsPerCall);
  return info;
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
        queue_(info_.max_queue, options_.max_delay) {
    for (const Crew& crew : crews_) working_ += crew.devices.size();
  }

  // Apart from the constructor, so that the destructor stops the first threads if a later one cannot start.
  void start() {
    for (Crew& crew : crews_) {
      for (const auto& device : crew.devices)
        workers_.emplace_back([this, &crew, &device] { work(crew, *device); });
    }
  }

  ~Impl() { queue_.close({Code::kUnavailable, "the engine is shutting down"}); }

  [[nodiscard]] const EngineInfo& info() const { return info_; }
  Queue& queue() { return queue_; }

 private:
  // A device that fails takes no more work.
  void work(Crew& crew, Device& device) {
    Status status;
    while (status.ok()) {
      const Queue::Batch batch = queue_.take(crew.appetite);
      if (batch.items == 0) return;
      const auto start = Queue::Clock::now();
      status = run_batch(queue_, batch, device, options_.random);
      const bool is_last_failure = !status.ok() && --working_ == 0;
      if (is_last_failure) queue_.close({Code::kUnavailable, "every device has failed: " + status.message});
      if (options_.on_batch) {
        options_.on_batch({batch.slices[0].call->task.set().name, crew.backend, batch.items, batch.waited,
                           Queue::Clock::now() - start, status, is_last_failure});
      }
      queue_.finish(batch);
    }
  }

  EngineOptions options_;
  std::vector<Crew> crews_;
  EngineInfo info_;
  Queue queue_;
  std::atomic<size_t> working_ = 0;
  std::vector<std::jthread> workers_;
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
  impl_->queue().push(std::make_shared<Queue::Call>(Task(kCatalog, std::move(request)), std::move(done)));
}

const EngineInfo& Engine::info() const { return impl_->info(); }

size_t Engine::queued_items() const { return impl_->queue().size(); }

}  // namespace warpside
