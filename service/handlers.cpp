#include "service/handlers.h"

#include "service/unary_call.h"
#include "service/wire.h"

namespace warpside {
namespace {

using Context = grpc::CallbackServerContext;
using Buffer = grpc::ByteBuffer;
using Reactor = grpc::ServerUnaryReactor;

// The generated service, with each of these methods taking and giving its messages as bytes.
template <class Service, template <class> class... Methods>
class RawService : public Service {
 public:
  explicit RawService(const Handlers::Dependencies& dependencies) : server_(dependencies) {}

 protected:
  UnaryCall& start(Context* context, const Buffer* in, Buffer* out) {
    return *new UnaryCall(server_.callers, server_.dispatcher, {context, in, out});
  }

  const Handlers::Dependencies server_;
};

template <class Service, template <class> class Method, template <class> class... Others>
class RawService<Service, Method, Others...> : public RawService<Method<Service>, Others...> {
 public:
  using RawService<Method<Service>, Others...>::RawService;
};

class ActionService final
    : public RawService<
          v1::Warpside::Service, v1::Warpside::WithRawCallbackMethod_GenerateKeyPairs,
          v1::Warpside::WithRawCallbackMethod_DerivePublicKeys,
          v1::Warpside::WithRawCallbackMethod_ValidatePublicKeys,
          v1::Warpside::WithRawCallbackMethod_DeriveSharedSecrets, v1::Warpside::WithRawCallbackMethod_Act,
          v1::Warpside::WithRawCallbackMethod_ActPublicVartime, v1::Warpside::WithRawCallbackMethod_Twist,
          v1::Warpside::WithRawCallbackMethod_Stream, v1::Warpside::WithRawCallbackMethod_ListSets,
          v1::Warpside::WithRawCallbackMethod_ListKeys, v1::Warpside::WithRawCallbackMethod_GetPublicKey> {
 public:
  using RawService::RawService;

 private:
  Reactor* GenerateKeyPairs(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::GenerateKeyPairs>();
  }
  Reactor* DerivePublicKeys(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::DerivePublicKeys>();
  }
  Reactor* ValidatePublicKeys(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::ValidatePublicKeys>();
  }
  Reactor* DeriveSharedSecrets(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::DeriveSharedSecrets>();
  }
  Reactor* Act(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::Act>();
  }
  Reactor* ActPublicVartime(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::ActPublicVartime>();
  }
  Reactor* Twist(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::Twist>();
  }

  Streams::Reactor* Stream(Context* context) override {
    return server_.streams.open(server_.callers.of(*context), deadline_of(*context));
  }

  Reactor* ListSets(Context* context, const Buffer* in, Buffer* out) override {
    const auto fill = [this](const auto& /*request*/, const Caller& /*caller*/, auto& listing) {
      for (const SetInfo& set : server_.engine.sets())
        wire::map_set(wire::ToMessage(), *listing.add_sets(), set);
      wire::map_engine(wire::ToMessage(), listing, server_.engine.info());
      return Status{};
    };
    return start(context, in, out).look_up<v1::ListSetsRequest, v1::ListSetsResponse>(fill);
  }

  Reactor* ListKeys(Context* context, const Buffer* in, Buffer* out) override {
    const auto fill = [this](const auto& /*request*/, const Caller& caller, auto& listing) {
      for (const auto& key : server_.keys.open_to(caller))
        wire::map_held_key(wire::ToMessage(), *listing.add_keys(), *key);
      return Status{};
    };
    return start(context, in, out).look_up<v1::ListKeysRequest, v1::ListKeysResponse>(fill);
  }

  Reactor* GetPublicKey(Context* context, const Buffer* in, Buffer* out) override {
    const auto fill = [this](const auto& request, const Caller& caller, auto& response) {
      std::shared_ptr<const HeldKey> key;
      Status status = server_.dispatcher.find_key(request.key_name(), caller, key);
      if (status.ok()) wire::map_held_key(wire::ToMessage(), *response.mutable_key(), *key);
      return status;
    };
    return start(context, in, out).look_up<v1::GetPublicKeyRequest, v1::GetPublicKeyResponse>(fill);
  }
};

class ChainService final
    : public RawService<v1::Chains::Service, v1::Chains::WithRawCallbackMethod_Chain,
                        v1::Chains::WithRawCallbackMethod_Dual, v1::Chains::WithRawCallbackMethod_Compress,
                        v1::Chains::WithRawCallbackMethod_Decompress,
                        v1::Chains::WithRawCallbackMethod_ListFields> {
 public:
  using RawService::RawService;

 private:
  Reactor* Chain(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::Chain>();
  }
  Reactor* Dual(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::Dual>();
  }
  Reactor* Compress(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::Compress>();
  }
  Reactor* Decompress(Context* context, const Buffer* in, Buffer* out) override {
    return start(context, in, out).evaluate<wire::Decompress>();
  }

  Reactor* ListFields(Context* context, const Buffer* in, Buffer* out) override {
    const auto fill = [this](const auto& /*request*/, const Caller& /*caller*/, auto& listing) {
      for (const FieldInfo& field : server_.engine.fields())
        wire::map_field(wire::ToMessage(), *listing.add_fields(), field);
      return Status{};
    };
    return start(context, in, out).look_up<v1::ListFieldsRequest, v1::ListFieldsResponse>(fill);
  }
};

}  // namespace

Handlers::Handlers(const Dependencies& dependencies)
    : actions_(std::make_unique<ActionService>(dependencies)),
      chains_(std::make_unique<ChainService>(dependencies)) {}

Handlers::~Handlers() = default;

std::vector<grpc::Service*> Handlers::services() const { return {actions_.get(), chains_.get()}; }

}  // namespace warpside
