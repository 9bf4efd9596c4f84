#include "service/handlers.h"

#include <chrono>
#include <stop_token>
#include <utility>

#include "service/wire.h"
#include "warpside/sets.h"

namespace warpside {
namespace {

// gRPC cancels a call when its client leaves or its deadline passes, and the engine then drops what
// has not started. The engine answers exactly once in every case, and so Finish is called once.
class PendingCall final : public grpc::ServerUnaryReactor {
 public:
  explicit PendingCall(const google::protobuf::Message& response) : response_(response) {}

  [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }

 private:
  void OnCancel() override { stop_.request_stop(); }

  void OnDone() override {
    wire::wipe_message(response_);
    delete this;
  }

  const google::protobuf::Message& response_;
  std::stop_source stop_;
};

}  // namespace

template <class In, class Out>
Handlers::Reactor* Handlers::evaluate(Operation operation, const Context& context, const In& in, Out& out) {
  // gRPC owns the message and does not read it again.
  Request request = wire::take_request(operation, const_cast<In&>(in));
  auto* call = new PendingCall(out);
  request.stop = call->stop_token();
  if (context.deadline() != std::chrono::system_clock::time_point::max()) {
    request.deadline =
        std::chrono::steady_clock::now() + (context.deadline() - std::chrono::system_clock::now());
  }
  engine_.submit(std::move(request), [this, operation, call, &out](const Response& response) {
    metrics_.record_call(operation, response);
    wire::put_results(response.results, out);
    call->Finish(wire::to_grpc(response.status));
  });
  return call;
}

Handlers::Reactor* Handlers::ListSets(Context* context, const v1::ListSetsRequest* /*in*/,
                                      v1::ListSetsResponse* out) {
  for (const SetInfo& info : list_sets()) {
    auto& set = *out->add_sets();
    set.set_name(info.name);
    set.set_prime_bits(info.prime_bits);
    set.set_primes(info.primes);
    set.set_private_key_bytes(info.private_key_bytes);
    set.set_public_key_bytes(info.public_key_bytes);
    set.set_log2_keys(info.log2_keys);
    set.set_compatible_with(info.compatible_with);
    set.set_security(info.security);
  }
  out->set_backend(engine_.info().backend);
  out->set_batch_items(engine_.info().batch_items);
  out->set_max_queue(engine_.info().max_queue);
  Reactor* reactor = context->DefaultReactor();
  reactor->Finish(grpc::Status::OK);
  return reactor;
}

Handlers::Reactor* Handlers::GenerateKeyPairs(Context* context, const v1::GenerateKeyPairsRequest* in,
                                              v1::GenerateKeyPairsResponse* out) {
  return evaluate(Operation::kGenerate, *context, *in, *out);
}

Handlers::Reactor* Handlers::DerivePublicKeys(Context* context, const v1::DerivePublicKeysRequest* in,
                                              v1::DerivePublicKeysResponse* out) {
  return evaluate(Operation::kPublicKey, *context, *in, *out);
}

Handlers::Reactor* Handlers::ValidatePublicKeys(Context* context, const v1::ValidatePublicKeysRequest* in,
                                                v1::ValidatePublicKeysResponse* out) {
  return evaluate(Operation::kValidate, *context, *in, *out);
}

Handlers::Reactor* Handlers::DeriveSharedSecrets(Context* context, const v1::DeriveSharedSecretsRequest* in,
                                                 v1::DeriveSharedSecretsResponse* out) {
  return evaluate(Operation::kDerive, *context, *in, *out);
}

Handlers::Reactor* Handlers::Act(Context* context, const v1::ActRequest* in, v1::ActResponse* out) {
  return evaluate(Operation::kAct, *context, *in, *out);
}

Handlers::Reactor* Handlers::ActPublicVartime(Context* context, const v1::ActPublicVartimeRequest* in,
                                              v1::ActPublicVartimeResponse* out) {
  return evaluate(Operation::kActPublicVartime, *context, *in, *out);
}

}  // namespace warpside
