// What every call goes through, whichever method carries it: held keys, the engine and the metrics.
#pragma once

#include <atomic>
#include <cstddef>

#include "service/key_store.h"
#include "service/metrics.h"
#include "warpside/engine.h"

namespace warpside {

// The same whether the key is missing or closed, so that names cannot be probed.
Status key_refused();

class Dispatcher {
 public:
  Dispatcher(Engine& engine, const KeyStore& keys, Metrics& metrics)
      : engine_(engine), keys_(keys), metrics_(metrics) {}

  // A call takes its own copy of a held key, and so keeps it through a rotation.
  void submit(Request request, const Caller& caller, Evaluator::Callback done);

  [[nodiscard]] bool is_computing() const { return unanswered_ > 0; }

 private:
  Status lend_key(Request& request, const Caller& caller, Bytes& public_key) const;

  Engine& engine_;
  const KeyStore& keys_;
  Metrics& metrics_;
  std::atomic<size_t> unanswered_ = 0;
};

}  // namespace warpside
