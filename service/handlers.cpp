#include "service/handlers.h"

namespace warpside {
namespace {

void describe(const SetInfo& info, v1::ListSetsResponse::Set& set) {
  set.set_name(info.name);
  set.set_prime_bits(info.prime_bits);
  set.set_primes(info.primes);
  set.set_private_key_bytes(info.private_key_bytes);
  set.set_public_key_bytes(info.public_key_bytes);
  set.set_log2_keys(info.log2_keys);
  set.set_compatible_with(info.compatible_with);
  set.set_security(info.security);
}

void describe(const FieldInfo& info, v1::ListFieldsResponse::Field& field) {
  field.set_name(info.name);
  field.set_prime_bits(info.prime_bits);
  field.set_element_bytes(info.element_bytes);
  field.set_compressed_bytes(info.compressed_bytes);
  field.set_even_degree(info.even_degree);
  field.set_odd_degree(info.odd_degree);
  wire::assign(*field.mutable_even_basis(), info.even_basis);
  wire::assign(*field.mutable_odd_basis(), info.odd_basis);
}

void describe(const HeldKey& key, v1::HeldKey& message) {
  message.set_name(key.name);
  message.set_set(key.set);
  wire::assign(*message.mutable_public_key(), key.public_key);
}

}  // namespace

Handlers::Reactor* Handlers::ListSets(Context* context, const Buffer* in, Buffer* out) {
  const auto fill = [this](const auto& /*request*/, const Caller& /*caller*/, v1::ListSetsResponse& listing) {
    for (const SetInfo& info : engine_.sets()) describe(info, *listing.add_sets());
    listing.set_backend(engine_.info().backend);
    listing.set_batch_items(engine_.info().batch_items);
    listing.set_max_queue(engine_.info().max_queue);
    return Status{};
  };
  return start({context, in, out}).look_up<v1::ListSetsRequest, v1::ListSetsResponse>(fill);
}

Handlers::Reactor* Handlers::ListKeys(Context* context, const Buffer* in, Buffer* out) {
  const auto fill = [this](const auto& /*request*/, const Caller& caller, v1::ListKeysResponse& listing) {
    for (const auto& key : keys_.open_to(caller)) describe(*key, *listing.add_keys());
    return Status{};
  };
  return start({context, in, out}).look_up<v1::ListKeysRequest, v1::ListKeysResponse>(fill);
}

Handlers::Reactor* Handlers::GetPublicKey(Context* context, const Buffer* in, Buffer* out) {
  const auto fill = [this](const v1::GetPublicKeyRequest& request, const Caller& caller,
                           v1::GetPublicKeyResponse& response) {
    std::shared_ptr<const HeldKey> key;
    Status status = dispatcher_.find_key(request.key_name(), caller, key);
    if (status.ok()) describe(*key, *response.mutable_key());
    return status;
  };
  return start({context, in, out}).look_up<v1::GetPublicKeyRequest, v1::GetPublicKeyResponse>(fill);
}

Streams::Reactor* Handlers::Stream(Context* context) {
  return streams_.open(callers_.of(*context), deadline_of(*context));
}

Handlers::Reactor* Handlers::GenerateKeyPairs(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out})
      .evaluate<v1::GenerateKeyPairsRequest, v1::GenerateKeyPairsResponse>(Operation::kGenerate);
}

Handlers::Reactor* Handlers::DerivePublicKeys(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out})
      .evaluate<v1::DerivePublicKeysRequest, v1::DerivePublicKeysResponse>(Operation::kPublicKey);
}

Handlers::Reactor* Handlers::ValidatePublicKeys(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out})
      .evaluate<v1::ValidatePublicKeysRequest, v1::ValidatePublicKeysResponse>(Operation::kValidate);
}

Handlers::Reactor* Handlers::DeriveSharedSecrets(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out})
      .evaluate<v1::DeriveSharedSecretsRequest, v1::DeriveSharedSecretsResponse>(Operation::kDerive);
}

Handlers::Reactor* Handlers::Act(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out}).evaluate<v1::ActRequest, v1::ActResponse>(Operation::kAct);
}

Handlers::Reactor* Handlers::ActPublicVartime(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out})
      .evaluate<v1::ActPublicVartimeRequest, v1::ActPublicVartimeResponse>(Operation::kActPublicVartime);
}

ChainHandlers::Reactor* ChainHandlers::ListFields(Context* context, const Buffer* in, Buffer* out) {
  const auto fill = [this](const auto& /*request*/, const Caller& /*caller*/,
                           v1::ListFieldsResponse& listing) {
    for (const FieldInfo& info : engine_.fields()) describe(info, *listing.add_fields());
    return Status{};
  };
  return start({context, in, out}).look_up<v1::ListFieldsRequest, v1::ListFieldsResponse>(fill);
}

ChainHandlers::Reactor* ChainHandlers::Chain(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out}).evaluate<v1::ChainRequest, v1::ChainResponse>(Operation::kChain);
}

ChainHandlers::Reactor* ChainHandlers::Dual(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out}).evaluate<v1::DualRequest, v1::DualResponse>(Operation::kDual);
}

ChainHandlers::Reactor* ChainHandlers::Compress(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out}).evaluate<v1::CompressRequest, v1::CompressResponse>(Operation::kCompress);
}

ChainHandlers::Reactor* ChainHandlers::Decompress(Context* context, const Buffer* in, Buffer* out) {
  return start({context, in, out})
      .evaluate<v1::DecompressRequest, v1::DecompressResponse>(Operation::kDecompress);
}

}  // namespace warpside
