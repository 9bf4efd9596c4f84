#include "service/handlers.h"

#include <chrono>
#include <stop_token>
#include <utility>

#include "service/wire.h"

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

std::chrono::steady_clock::time_point deadline_of(const grpc::CallbackServerContext& context) {
  // A longer time could overflow the clock.
  const auto left = context.deadline() - std::chrono::system_clock::now();
  return left > std::chrono::years(1) ? std::chrono::steady_clock::time_point::max()
                                      : std::chrono::steady_clock::now() + left;
}

grpc::ServerUnaryReactor* finish(grpc::CallbackServerContext& context, const Status& status) {
  grpc::ServerUnaryReactor* reactor = context.DefaultReactor();
  reactor->Finish(wire::to_grpc(status));
  return reactor;
}

void describe(const HeldKey& key, v1::HeldKey& message) {
  message.set_name(key.name);
  message.set_set(key.set);
  wire::assign(*message.mutable_public_key(), key.public_key);
}

template <class In, class Out>
grpc::ServerUnaryReactor* evaluate(Dispatcher& dispatcher, Operation operation,
                                   grpc::CallbackServerContext& context, const In& in, Out& out) {
  // gRPC does not read the message again, but would keep its memory while the call waits.
  In message = std::move(const_cast<In&>(in));
  Request request = wire::take_request(operation, message);
  auto* call = new PendingCall(out);
  request.stop = call->stop_token();
  request.deadline = deadline_of(context);
  dispatcher.submit(std::move(request), Caller::of(context), [call, &out](const Response& response) {
    wire::put_response(response, out);
    call->Finish(wire::to_grpc(response.status));
  });
  return call;
}

}  // namespace

Handlers::Reactor* Handlers::ListSets(Context* context, const v1::ListSetsRequest* /*in*/,
                                      v1::ListSetsResponse* out) {
  for (const SetInfo& info : engine_.sets()) {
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
  return finish(*context, {});
}

Handlers::Reactor* Handlers::ListKeys(Context* context, const v1::ListKeysRequest* /*in*/,
                                      v1::ListKeysResponse* out) {
  for (const auto& key : keys_.open_to(Caller::of(*context))) describe(*key, *out->add_keys());
  return finish(*context, {});
}

Handlers::Reactor* Handlers::GetPublicKey(Context* context, const v1::GetPublicKeyRequest* in,
                                          v1::GetPublicKeyResponse* out) {
  const auto key = keys_.find(in->key_name(), Caller::of(*context));
  if (key != nullptr) describe(*key, *out->mutable_key());
  return finish(*context, key != nullptr ? Status{} : key_refused());
}

Streams::Reactor* Handlers::Stream(Context* context) {
  return streams_.open(Caller::of(*context), deadline_of(*context));
}

Handlers::Reactor* Handlers::GenerateKeyPairs(Context* context, const v1::GenerateKeyPairsRequest* in,
                                              v1::GenerateKeyPairsResponse* out) {
  return evaluate(dispatcher_, Operation::kGenerate, *context, *in, *out);
}

Handlers::Reactor* Handlers::DerivePublicKeys(Context* context, const v1::DerivePublicKeysRequest* in,
                                              v1::DerivePublicKeysResponse* out) {
  return evaluate(dispatcher_, Operation::kPublicKey, *context, *in, *out);
}

Handlers::Reactor* Handlers::ValidatePublicKeys(Context* context, const v1::ValidatePublicKeysRequest* in,
                                                v1::ValidatePublicKeysResponse* out) {
  return evaluate(dispatcher_, Operation::kValidate, *context, *in, *out);
}

Handlers::Reactor* Handlers::DeriveSharedSecrets(Context* context, const v1::DeriveSharedSecretsRequest* in,
                                                 v1::DeriveSharedSecretsResponse* out) {
  return evaluate(dispatcher_, Operation::kDerive, *context, *in, *out);
}

Handlers::Reactor* Handlers::Act(Context* context, const v1::ActRequest* in, v1::ActResponse* out) {
  return evaluate(dispatcher_, Operation::kAct, *context, *in, *out);
}

Handlers::Reactor* Handlers::ActPublicVartime(Context* context, const v1::ActPublicVartimeRequest* in,
                                              v1::ActPublicVartimeResponse* out) {
  return evaluate(dispatcher_, Operation::kActPublicVartime, *context, *in, *out);
}

ChainHandlers::Reactor* ChainHandlers::ListFields(Context* context, const v1::ListFieldsRequest* /*in*/,
                                                  v1::ListFieldsResponse* out) {
  for (const FieldInfo& info : engine_.fields()) {
    auto& field = *out->add_fields();
    field.set_name(info.name);
    field.set_prime_bits(info.prime_bits);
    field.set_element_bytes(info.element_bytes);
    field.set_compressed_bytes(info.compressed_bytes);
    field.set_even_degree(info.even_degree);
    field.set_odd_degree(info.odd_degree);
    wire::assign(*field.mutable_even_basis(), info.even_basis);
    wire::assign(*field.mutable_odd_basis(), info.odd_basis);
  }
  return finish(*context, {});
}

ChainHandlers::Reactor* ChainHandlers::Chain(Context* context, const v1::ChainRequest* in,
                                             v1::ChainResponse* out) {
  return evaluate(dispatcher_, Operation::kChain, *context, *in, *out);
}

ChainHandlers::Reactor* ChainHandlers::Dual(Context* context, const v1::DualRequest* in,
                                            v1::DualResponse* out) {
  return evaluate(dispatcher_, Operation::kDual, *context, *in, *out);
}

ChainHandlers::Reactor* ChainHandlers::Compress(Context* context, const v1::CompressRequest* in,
                                                v1::CompressResponse* out) {
  return evaluate(dispatcher_, Operation::kCompress, *context, *in, *out);
}

ChainHandlers::Reactor* ChainHandlers::Decompress(Context* context, const v1::DecompressRequest* in,
                                                  v1::DecompressResponse* out) {
  return evaluate(dispatcher_, Operation::kDecompress, *context, *in, *out);
}

}  // namespace warpside
