// Evaluates requests in this process. Items from different calls are merged into batches.
//
//   warpside::Engine engine;
//   const warpside::KeyPair pair = engine.generate("ctidh-1024", 1)[0];
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "warpside/engine_options.h"
#include "warpside/evaluator.h"
#include "warpside/sets.h"

namespace warpside {

// What a client needs to keep an engine busy.
struct EngineInfo {
  std::string backend;  // such as "avx512 (2 threads)"
  size_t batch_items;   // in one full batch for every worker
  size_t max_queue;
};

struct DeviceState {
  std::string name;  // cpu, gpu0, gpu1, ...
  size_t workers;
  size_t working;  // The others have failed.

  [[nodiscard]] bool is_whole() const { return working == workers; }
};

// Its threads do not survive fork(). In the child, its calls fail as kUnavailable, and a new engine works.
class Engine final : public Evaluator {
 public:
  // Throws std::runtime_error if the back end cannot run here, if an option is out of range, if threads
  // cannot start or be locked, or if every worker, or every required GPU, fails its self-test.
  explicit Engine(EngineOptions options = {});
  Engine(EngineOptions options, GpuFinder find_gpus);
  // Finishes the batches that are running. Calls with items still waiting end as kUnavailable.
  ~Engine() override;

  void submit(Request request, Callback done) override;

  [[nodiscard]] const EngineInfo& info() const;
  [[nodiscard]] size_t queued_items() const;
  [[nodiscard]] std::vector<SetInfo> sets() const;
  [[nodiscard]] std::vector<FieldInfo> fields() const;
  [[nodiscard]] std::vector<DeviceState> devices() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace warpside
