// What every call goes through, whichever method carries it: the check of its caller, the budget of memory,
// held keys, the engine and the metrics.
#pragma once

#include <atomic>
#include <cstddef>

#include "service/connections.h"
#include "service/key_store.h"
#include "service/memory_budget.h"
#include "service/message_bytes.h"
#include "service/metrics.h"
#include "service/refusal_log.h"
#include "warpside/engine.h"

namespace warpside {

// What gRPC and the engine keep for a call or a stream that has no items.
inline constexpr size_t kBytesPerCall = 16 << 10;

class Dispatcher {
 public:
  using Charge = MemoryBudget::Charge;

  Dispatcher(Engine& engine, const KeyStore& keys, MemoryBudget& budget, Connections& connections,
             Metrics& metrics)
      : engine_(engine), keys_(keys), budget_(budget), connections_(connections), metrics_(metrics) {}

  [[nodiscard]] Charge empty_charge(const Caller& caller) const { return {budget_, caller.name}; }

  // Parses the bytes into the message and charges for both, unless it refuses the call. `overhead` is what
  // the call costs without them. Either way it frees the bytes.
  wire::MessageScan receive(const Caller& caller, grpc::ByteBuffer& bytes, google::protobuf::Message& message,
                            size_t overhead, Charge& charge);

  // For a message that `receive` has refused, once the refusal has been sent.
  void note_refusal_sent(const Caller& caller, size_t bytes) { connections_.note_message(caller, bytes); }

  // Adds the results to the charge, before `done` can be called. A call takes its own copy of a held key, and
  // so keeps it through a rotation.
  void submit(Request request, const Caller& caller, Charge& charge, Evaluator::Callback done);

  // The refusal is the same whether the key is missing or closed, so that names cannot be probed.
  Status find_key(const std::string& name, const Caller& caller, std::shared_ptr<const HeldKey>& key);

  [[nodiscard]] bool is_computing() const { return unanswered_ > 0; }

 private:
  Status insert_held_key(Request& request, const Caller& caller, Bytes& public_key);

  Engine& engine_;
  const KeyStore& keys_;
  MemoryBudget& budget_;
  Connections& connections_;
  Metrics& metrics_;
  RefusalLog refusals_;
  std::atomic<size_t> unanswered_ = 0;
};

}  // namespace warpside
