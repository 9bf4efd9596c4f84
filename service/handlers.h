// The methods of warpside.v1.Warpside and warpside.v1.Chains. None blocks: each hands its call to the engine.
#pragma once

#include "service/dispatcher.h"
#include "service/stream.h"
#include "warpside/v1/chains.grpc.pb.h"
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

  const Engine& engine_;
  const KeyStore& keys_;
  Dispatcher& dispatcher_;
  Streams& streams_;
};

class ChainHandlers final : public v1::Chains::CallbackService {
 public:
  ChainHandlers(const Engine& engine, Dispatcher& dispatcher) : engine_(engine), dispatcher_(dispatcher) {}

 private:
  using Context = grpc::CallbackServerContext;
  using Reactor = grpc::ServerUnaryReactor;

  Reactor* ListFields(Context* context, const v1::ListFieldsRequest* in,
                      v1::ListFieldsResponse* out) override;
  Reactor* Chain(Context* context, const v1::ChainRequest* in, v1::ChainResponse* out) override;
  Reactor* Dual(Context* context, const v1::DualRequest* in, v1::DualResponse* out) override;
  Reactor* Compress(Context* context, const v1::CompressRequest* in, v1::CompressResponse* out) override;
  Reactor* Decompress(Context* context, const v1::DecompressRequest* in,
                      v1::DecompressResponse* out) override;

  const Engine& engine_;
  Dispatcher& dispatcher_;
};

}  // namespace warpside
