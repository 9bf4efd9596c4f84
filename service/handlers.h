// The methods of warpside.v1.Warpside. None blocks: each hands its call to the engine.
#pragma once

#include "service/dispatcher.h"
#include "service/stream.h"
#include "warpside/v1/warpside.grpc.pb.h"

namespace warpside {

class Handlers final : public v1::Warpside::CallbackService {
 public:
  Handlers(const Engine& engine, const KeyStore& keys, Dispatcher& dispatcher, Streams& streams)
      : engine_(engine), keys_(keys), dispatcher_(dispatcher), streams_(streams) {}

 private:
  using Context = grpc::CallbackServerContext;
  using Reactor = grpc::ServerUnaryReactor;

  Reactor* ListSets(Context* context, const v1::ListSetsRequest* in, v1::ListSetsResponse* out) override;
  Reactor* GenerateKeyPairs(Context* context, const v1::GenerateKeyPairsRequest* in,
                            v1::GenerateKeyPairsResponse* out) override;
  Reactor* DerivePublicKeys(Context* context, const v1::DerivePublicKeysRequest* in,
                            v1::DerivePublicKeysResponse* out) override;
  Reactor* ValidatePublicKeys(Context* context, const v1::ValidatePublicKeysRequest* in,
                              v1::ValidatePublicKeysResponse* out) override;
  Reactor* DeriveSharedSecrets(Context* context, const v1::DeriveSharedSecretsRequest* in,
                               v1::DeriveSharedSecretsResponse* out) override;
  Reactor* Act(Context* context, const v1::ActRequest* in, v1::ActResponse* out) override;
  Reactor* ActPublicVartime(Context* context, const v1::ActPublicVartimeRequest* in,
                            v1::ActPublicVartimeResponse* out) override;
  Reactor* ListKeys(Context* context, const v1::ListKeysRequest* in, v1::ListKeysResponse* out) override;
  Reactor* GetPublicKey(Context* context, const v1::GetPublicKeyRequest* in,
                        v1::GetPublicKeyResponse* out) override;
  Streams::Reactor* Stream(Context* context) override;

  template <class In, class Out>
  Reactor* evaluate(Operation operation, Context& context, const In& in, Out& out);

  const Engine& engine_;
  const KeyStore& keys_;
  Dispatcher& dispatcher_;
  Streams& streams_;
};

}  // namespace warpside
