// One description of each method that computes: its operation, its messages, its place in a stream, and which
// field of a message is which member of a Request, a Response or a Result. The server, its streams and the
// client all work from these.
//
// `copy` is wire.h's FromMessage or ToMessage, so that each line serves both directions. It takes a field and
// a member. Protobuf gives no pointer to a number, so that is given as its message, its getter and its
// setter.
#pragma once

#include <limits>
#include <string_view>
#include <type_traits>

#include "warpside/request.h"
#include "warpside/v1/chains.grpc.pb.h"
#include "warpside/v1/warpside.grpc.pb.h"

namespace warpside::wire {

// A method that has nothing but results in its response, or nothing but a status in a result, leaves that
// function out.
template <Operation operation, class RequestMessage, class ResponseMessage>
struct Method {
  static constexpr Operation kOperation = operation;
  using In = RequestMessage;
  using Out = ResponseMessage;

  static void map_response(auto /*copy*/, Out& /*out*/, auto& /*response*/) {}
  static void map_result(auto /*copy*/, auto& /*item*/, auto& /*result*/) {}
};

struct GenerateKeyPairs
    : Method<Operation::kGenerate, v1::GenerateKeyPairsRequest, v1::GenerateKeyPairsResponse> {
  static constexpr std::string_view kName = "GenerateKeyPairs";
  static constexpr auto kCall = &v1::Warpside::Stub::AsyncGenerateKeyPairs;
  static constexpr auto kStreamIn = &v1::StreamRequest::mutable_generate_key_pairs;
  static constexpr auto kStreamOut = &v1::StreamResponse::mutable_generate_key_pairs;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_set(), request.set);
    copy(in, &In::count, &In::set_count, request.count);
  }
  static void map_result(auto copy, auto& item, auto& result) {
    copy(item.mutable_private_key(), result.private_key);
    copy(item.mutable_public_key(), result.curve);
  }
};

struct DerivePublicKeys
    : Method<Operation::kPublicKey, v1::DerivePublicKeysRequest, v1::DerivePublicKeysResponse> {
  static constexpr std::string_view kName = "DerivePublicKeys";
  static constexpr auto kCall = &v1::Warpside::Stub::AsyncDerivePublicKeys;
  static constexpr auto kStreamIn = &v1::StreamRequest::mutable_derive_public_keys;
  static constexpr auto kStreamOut = &v1::StreamResponse::mutable_derive_public_keys;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_set(), request.set);
    copy(in.mutable_private_keys(), request.secrets);
  }
  static void map_result(auto copy, auto& item, auto& result) {
    copy(item.mutable_public_key(), result.curve);
  }
};

struct ValidatePublicKeys
    : Method<Operation::kValidate, v1::ValidatePublicKeysRequest, v1::ValidatePublicKeysResponse> {
  static constexpr std::string_view kName = "ValidatePublicKeys";
  static constexpr auto kCall = &v1::Warpside::Stub::AsyncValidatePublicKeys;
  static constexpr auto kStreamIn = &v1::StreamRequest::mutable_validate_public_keys;
  static constexpr auto kStreamOut = &v1::StreamResponse::mutable_validate_public_keys;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_set(), request.set);
    copy(in.mutable_public_keys(), request.curves);
  }
};

struct DeriveSharedSecrets
    : Method<Operation::kDerive, v1::DeriveSharedSecretsRequest, v1::DeriveSharedSecretsResponse> {
  static constexpr std::string_view kName = "DeriveSharedSecrets";
  static constexpr auto kCall = &v1::Warpside::Stub::AsyncDeriveSharedSecrets;
  static constexpr auto kStreamIn = &v1::StreamRequest::mutable_derive_shared_secrets;
  static constexpr auto kStreamOut = &v1::StreamResponse::mutable_derive_shared_secrets;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_set(), request.set);
    copy(in.mutable_private_keys(), request.secrets);
    copy(in.mutable_public_keys(), request.curves);
    copy(in, &In::shake256, &In::set_shake256, request.shake256);
    copy(in.mutable_key_name(), request.held_key);
  }
  static void map_response(auto copy, Out& out, auto& response) {
    copy(out.mutable_held_public_key(), response.held_public_key);
  }
  static void map_result(auto copy, auto& item, auto& result) {
    copy(item.mutable_shared_secret(), result.curve);
  }
};

struct Act : Method<Operation::kAct, v1::ActRequest, v1::ActResponse> {
  static constexpr std::string_view kName = "Act";
  static constexpr auto kCall = &v1::Warpside::Stub::AsyncAct;
  static constexpr auto kStreamIn = &v1::StreamRequest::mutable_act;
  static constexpr auto kStreamOut = &v1::StreamResponse::mutable_act;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_set(), request.set);
    copy(in.mutable_exponents(), request.secrets);
    copy(in.mutable_curves(), request.curves);
    copy(in.mutable_bounds(), request.bounds);
    copy(in, &In::wide_exponents, &In::set_wide_exponents, request.wide_exponents);
  }
  static void map_result(auto copy, auto& item, auto& result) { copy(item.mutable_curve(), result.curve); }
};

struct ActPublicVartime
    : Method<Operation::kActPublicVartime, v1::ActPublicVartimeRequest, v1::ActPublicVartimeResponse> {
  static constexpr std::string_view kName = "ActPublicVartime";
  static constexpr auto kCall = &v1::Warpside::Stub::AsyncActPublicVartime;
  static constexpr auto kStreamIn = &v1::StreamRequest::mutable_act_public_vartime;
  static constexpr auto kStreamOut = &v1::StreamResponse::mutable_act_public_vartime;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_set(), request.set);
    copy(in.mutable_exponents(), request.secrets);
    copy(in.mutable_curves(), request.curves);
    copy(in, &In::wide_exponents, &In::set_wide_exponents, request.wide_exponents);
  }
  static void map_result(auto copy, auto& item, auto& result) { copy(item.mutable_curve(), result.curve); }
};

struct Twist : Method<Operation::kTwist, v1::TwistRequest, v1::TwistResponse> {
  static constexpr std::string_view kName = "Twist";
  static constexpr auto kCall = &v1::Warpside::Stub::AsyncTwist;
  static constexpr auto kStreamIn = &v1::StreamRequest::mutable_twist;
  static constexpr auto kStreamOut = &v1::StreamResponse::mutable_twist;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_set(), request.set);
    copy(in.mutable_curves(), request.curves);
  }
  static void map_result(auto copy, auto& item, auto& result) { copy(item.mutable_curve(), result.curve); }
};

// Chain and Dual have messages with the same fields.
template <Operation operation, class In, class Out>
struct WalkMethod : Method<operation, In, Out> {
  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_field(), request.set);
    copy(in.mutable_degree(), request.degree);
    copy(in.mutable_scalars(), request.secrets);
    copy(in.mutable_bases(), request.curves);
    copy(in.mutable_points(), request.points);
    copy(in, &In::split_prime, &In::set_split_prime, request.split_prime);
  }
  static void map_result(auto copy, auto& item, auto& result) {
    copy(item.mutable_curve(), result.curve);
    copy(item.mutable_j_invariant(), result.j_invariant);
    copy(item.mutable_points(), result.points);
  }
};

struct Chain : WalkMethod<Operation::kChain, v1::ChainRequest, v1::ChainResponse> {
  static constexpr std::string_view kName = "Chain";
  static constexpr auto kCall = &v1::Chains::Stub::AsyncChain;
};

struct Dual : WalkMethod<Operation::kDual, v1::DualRequest, v1::DualResponse> {
  static constexpr std::string_view kName = "Dual";
  static constexpr auto kCall = &v1::Chains::Stub::AsyncDual;
};

struct Compress : Method<Operation::kCompress, v1::CompressRequest, v1::CompressResponse> {
  static constexpr std::string_view kName = "Compress";
  static constexpr auto kCall = &v1::Chains::Stub::AsyncCompress;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_field(), request.set);
    copy(in.mutable_degree(), request.degree);
    copy(in.mutable_scalars(), request.secrets);
  }
  static void map_result(auto copy, auto& item, auto& result) {
    copy(item.mutable_compressed(), result.curve);
  }
};

struct Decompress : Method<Operation::kDecompress, v1::DecompressRequest, v1::DecompressResponse> {
  static constexpr std::string_view kName = "Decompress";
  static constexpr auto kCall = &v1::Chains::Stub::AsyncDecompress;

  static void map_request(auto copy, In& in, auto& request) {
    copy(in.mutable_field(), request.set);
    copy(in.mutable_degree(), request.degree);
    copy(in.mutable_bases(), request.curves);
  }
  static void map_result(auto copy, auto& item, auto& result) { copy(item.mutable_points(), result.points); }
};

// Calls visit(the operation's method). It does nothing with a value that is no enumerator.
void with_method(Operation operation, auto visit) {
  switch (operation) {
    case Operation::kGenerate:
      return visit(GenerateKeyPairs{});
    case Operation::kPublicKey:
      return visit(DerivePublicKeys{});
    case Operation::kValidate:
      return visit(ValidatePublicKeys{});
    case Operation::kDerive:
      return visit(DeriveSharedSecrets{});
    case Operation::kAct:
      return visit(Act{});
    case Operation::kActPublicVartime:
      return visit(ActPublicVartime{});
    case Operation::kTwist:
      return visit(Twist{});
    case Operation::kChain:
      return visit(Chain{});
    case Operation::kDual:
      return visit(Dual{});
    case Operation::kCompress:
      return visit(Compress{});
    case Operation::kDecompress:
      return visit(Decompress{});
  }
}

// The same for the call that a stream's message holds, if it holds one.
void with_method(v1::StreamRequest::CallCase call, auto visit) {
  switch (call) {
    case v1::StreamRequest::kGenerateKeyPairs:
      return visit(GenerateKeyPairs{});
    case v1::StreamRequest::kDerivePublicKeys:
      return visit(DerivePublicKeys{});
    case v1::StreamRequest::kValidatePublicKeys:
      return visit(ValidatePublicKeys{});
    case v1::StreamRequest::kDeriveSharedSecrets:
      return visit(DeriveSharedSecrets{});
    case v1::StreamRequest::kAct:
      return visit(Act{});
    case v1::StreamRequest::kActPublicVartime:
      return visit(ActPublicVartime{});
    case v1::StreamRequest::kTwist:
      return visit(Twist{});
    case v1::StreamRequest::CALL_NOT_SET:
      return;
  }
}

// Tries every value of the enum's type, so that there is no second list to keep in step with the switch.
void for_each_method(auto visit) {
  for (int value = 0; value <= std::numeric_limits<std::underlying_type_t<Operation>>::max(); value++)
    with_method(static_cast<Operation>(value), visit);
}

// The entries of the methods that only list: a SetInfo, the EngineInfo, a FieldInfo and a held key.

void map_set(auto copy, v1::ListSetsResponse::Set& message, auto& set) {
  using Message = v1::ListSetsResponse::Set;
  copy(message.mutable_name(), set.name);
  copy(message, &Message::prime_bits, &Message::set_prime_bits, set.prime_bits);
  copy(message, &Message::primes, &Message::set_primes, set.primes);
  copy(message, &Message::private_key_bytes, &Message::set_private_key_bytes, set.private_key_bytes);
  copy(message, &Message::public_key_bytes, &Message::set_public_key_bytes, set.public_key_bytes);
  copy(message, &Message::log2_keys, &Message::set_log2_keys, set.log2_keys);
  copy(message.mutable_compatible_with(), set.compatible_with);
  copy(message.mutable_security(), set.security);
  copy(message, &Message::has_plain_curves, &Message::set_has_plain_curves, set.has_plain_curves);
  copy(message.mutable_p(), set.p);
  copy(message.mutable_odd_primes(), set.odd_primes);
  copy(message.mutable_group_sizes(), set.group_sizes);
  copy(message.mutable_group_bounds(), set.group_bounds);
}

void map_engine(auto copy, v1::ListSetsResponse& message, auto& engine) {
  using Message = v1::ListSetsResponse;
  copy(message.mutable_backend(), engine.backend);
  copy(message, &Message::batch_items, &Message::set_batch_items, engine.batch_items);
  copy(message, &Message::max_queue, &Message::set_max_queue, engine.max_queue);
}

void map_field(auto copy, v1::ListFieldsResponse::Field& message, auto& field) {
  using Message = v1::ListFieldsResponse::Field;
  copy(message.mutable_name(), field.name);
  copy(message, &Message::prime_bits, &Message::set_prime_bits, field.prime_bits);
  copy(message, &Message::element_bytes, &Message::set_element_bytes, field.element_bytes);
  copy(message, &Message::compressed_bytes, &Message::set_compressed_bytes, field.compressed_bytes);
  copy(message.mutable_even_degree(), field.even_degree);
  copy(message.mutable_odd_degree(), field.odd_degree);
  copy(message.mutable_even_basis(), field.even_basis);
  copy(message.mutable_odd_basis(), field.odd_basis);
}

void map_held_key(auto copy, v1::HeldKey& message, auto& key) {
  copy(message.mutable_name(), key.name);
  copy(message.mutable_set(), key.set);
  copy(message.mutable_public_key(), key.public_key);
}

}  // namespace warpside::wire
