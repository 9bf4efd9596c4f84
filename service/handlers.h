// The methods of warpside.v1.Warpside and warpside.v1.Chains. None blocks: each hands its call to the engine.
#pragma once

#include "service/stream.h"
#include "service/unary_call.h"
#include "warpside/v1/chains.grpc.pb.h"
#include "warpside/v1/warpside.grpc.pb.h"

namespace warpside {

// The generated service, with each of these methods taking and giving its messages as bytes.
template <class Service, template <class> class... Methods>
struct RawService : Service {};
template <class Service, template <class> class Method, template <class> class... Others>
struct RawService<Service, Method, Others...> : RawService<Method<Service>, Others...> {};

class Handlers final
    : public RawService<
          v1::Warpside::Service, v1::Warpside::WithRawCallbackMethod_ListSets,
          v1::Warpside::WithRawCallbackMethod_GenerateKeyPairs,
          v1::Warpside::WithRawCallbackMethod_DerivePublicKeys,
          v1::Warpside::WithRawCallbackMethod_ValidatePublicKeys,
          v1::Warpside::WithRawCallbackMethod_DeriveSharedSecrets, v1::Warpside::WithRawCallbackMethod_Act,
          v1::Warpside::WithRawCallbackMethod_ActPublicVartime, v1::Warpside::WithRawCallbackMethod_ListKeys,
          v1::Warpside::WithRawCallbackMethod_GetPublicKey, v1::Warpside::WithRawCallbackMethod_Stream> {
 public:
  Handlers(const Engine& engine, const KeyStore& keys, Callers& callers, Dispatcher& dispatcher,
           Streams& streams)
      : engine_(engine), keys_(keys), callers_(callers), dispatcher_(dispatcher), streams_(streams) {}

 private:
  using Context = grpc::CallbackServerContext;
  using Buffer = grpc::ByteBuffer;
  using Reactor = grpc::ServerUnaryReactor;

  Reactor* ListSets(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* GenerateKeyPairs(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* DerivePublicKeys(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* ValidatePublicKeys(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* DeriveSharedSecrets(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* Act(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* ActPublicVartime(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* ListKeys(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* GetPublicKey(Context* context, const Buffer* in, Buffer* out) override;
  Streams::Reactor* Stream(Context* context) override;

  UnaryCall& start(RawArguments arguments) { return *new UnaryCall(callers_, dispatcher_, arguments); }

  const Engine& engine_;
  const KeyStore& keys_;
  Callers& callers_;
  Dispatcher& dispatcher_;
  Streams& streams_;
};

class ChainHandlers final
    : public RawService<v1::Chains::Service, v1::Chains::WithRawCallbackMethod_ListFields,
                        v1::Chains::WithRawCallbackMethod_Chain, v1::Chains::WithRawCallbackMethod_Dual,
                        v1::Chains::WithRawCallbackMethod_Compress,
                        v1::Chains::WithRawCallbackMethod_Decompress> {
 public:
  ChainHandlers(const Engine& engine, Callers& callers, Dispatcher& dispatcher)
      : engine_(engine), callers_(callers), dispatcher_(dispatcher) {}

 private:
  using Context = grpc::CallbackServerContext;
  using Buffer = grpc::ByteBuffer;
  using Reactor = grpc::ServerUnaryReactor;

  Reactor* ListFields(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* Chain(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* Dual(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* Compress(Context* context, const Buffer* in, Buffer* out) override;
  Reactor* Decompress(Context* context, const Buffer* in, Buffer* out) override;

  UnaryCall& start(RawArguments arguments) { return *new UnaryCall(callers_, dispatcher_, arguments); }

  const Engine& engine_;
  Callers& callers_;
  Dispatcher& dispatcher_;
};

}  // namespace warpside
