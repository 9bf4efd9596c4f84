#include "service/wire.h"

#include <array>
#include <utility>

namespace warpside::wire {
namespace {

constexpr std::array<std::pair<Code, grpc::StatusCode>, 11> kCallCodes{{
    {Code::kOk, grpc::OK},
    {Code::kUnknownSet, grpc::NOT_FOUND},
    {Code::kBadRequest, grpc::INVALID_ARGUMENT},
    {Code::kTooLarge, grpc::INVALID_ARGUMENT},
    {Code::kQueueFull, grpc::RESOURCE_EXHAUSTED},
    {Code::kOverloaded, grpc::RESOURCE_EXHAUSTED},
    {Code::kKeyRefused, grpc::PERMISSION_DENIED},
    {Code::kCertificateExpired, grpc::UNAUTHENTICATED},
    {Code::kDeadlineExceeded, grpc::DEADLINE_EXCEEDED},
    {Code::kCancelled, grpc::CANCELLED},
    {Code::kUnavailable, grpc::UNAVAILABLE},
}};

constexpr std::array<std::pair<Code, v1::ItemCode>, 15> kItemCodes{{
    {Code::kOk, v1::ITEM_CODE_OK},
    {Code::kWrongLength, v1::ITEM_CODE_WRONG_LENGTH},
    {Code::kOutsideKeySpace, v1::ITEM_CODE_OUTSIDE_KEY_SPACE},
    {Code::kNonCanonicalCurve, v1::ITEM_CODE_NON_CANONICAL_CURVE},
    {Code::kSingularCurve, v1::ITEM_CODE_SINGULAR_CURVE},
    {Code::kOrdinaryCurve, v1::ITEM_CODE_ORDINARY_CURVE},
    {Code::kBaseCurveAsPeer, v1::ITEM_CODE_BASE_CURVE_AS_PEER},
    {Code::kRandomFailure, v1::ITEM_CODE_RANDOM_FAILURE},
    {Code::kDeviceFailure, v1::ITEM_CODE_DEVICE_FAILURE},
    {Code::kOutOfRounds, v1::ITEM_CODE_OUT_OF_ROUNDS},
    {Code::kNonCanonicalElement, v1::ITEM_CODE_NON_CANONICAL_ELEMENT},
    {Code::kWrongOrder, v1::ITEM_CODE_WRONG_ORDER},
    {Code::kDependentBasis, v1::ITEM_CODE_DEPENDENT_BASIS},
    {Code::kCorruptBasis, v1::ITEM_CODE_CORRUPT_BASIS},
    {Code::kZeroPrivateKey, v1::ITEM_CODE_ZERO_PRIVATE_KEY},
}};

// The first To that the table pairs with `from`.
template <class To, class From, class Table>
To translate(const Table& table, From from, To otherwise) {
  for (const auto& pair : table) {
    if (std::get<From>(pair) == from) return std::get<To>(pair);
  }
  return otherwise;
}

}  // namespace

grpc::Status to_grpc(const Status& status) {
  return {translate(kCallCodes, status.code, grpc::INTERNAL), status.message};
}

Status from_grpc(const grpc::Status& status) {
  return {translate(kCallCodes, status.error_code(), Code::kUnavailable), status.error_message()};
}

v1::ItemCode item_code(Code code) { return translate(kItemCodes, code, v1::ITEM_CODE_UNSPECIFIED); }

Status from_item_status(const v1::ItemStatus& status) {
  return {translate(kItemCodes, status.code(), Code::kDeviceFailure), status.message()};
}

// NOLINTNEXTLINE(misc-no-recursion): messages nest four deep.
void wipe_message(const google::protobuf::Message& message) {
  using Field = google::protobuf::FieldDescriptor;
  const auto* reflection = message.GetReflection();
  std::vector<const Field*> fields;
  reflection->ListFields(message, &fields);
  for (const Field* field : fields) {
    const bool repeated = field->is_repeated();
    for (int i = 0; i < (repeated ? reflection->FieldSize(message, field) : 1); i++) {
      if (field->type() == Field::TYPE_BYTES) {
        std::string unused;
        const std::string& bytes = repeated
                                       ? reflection->GetRepeatedStringReference(message, field, i, &unused)
                                       : reflection->GetStringReference(message, field, &unused);
        wipe(const_cast<char*>(bytes.data()), bytes.size());
      } else if (field->type() == Field::TYPE_MESSAGE) {
        wipe_message(repeated ? reflection->GetRepeatedMessage(message, field, i)
                              : reflection->GetMessage(message, field));
      }
    }
  }
}

std::optional<Request> take_stream_request(v1::StreamRequest& message) {
  switch (message.call_case()) {
    case v1::StreamRequest::kGenerateKeyPairs:
      return take_request(Operation::kGenerate, *message.mutable_generate_key_pairs());
    case v1::StreamRequest::kDerivePublicKeys:
      return take_request(Operation::kPublicKey, *message.mutable_derive_public_keys());
    case v1::StreamRequest::kValidatePublicKeys:
      return take_request(Operation::kValidate, *message.mutable_validate_public_keys());
    case v1::StreamRequest::kDeriveSharedSecrets:
      return take_request(Operation::kDerive, *message.mutable_derive_shared_secrets());
    case v1::StreamRequest::kAct:
      return take_request(Operation::kAct, *message.mutable_act());
    case v1::StreamRequest::kActPublicVartime:
      return take_request(Operation::kActPublicVartime, *message.mutable_act_public_vartime());
    default:
      return std::nullopt;
  }
}

v1::StreamResponse stream_response(uint64_t id, v1::StreamRequest::CallCase method,
                                   const Response& response) {
  v1::StreamResponse message;
  message.set_id(id);
  switch (response.status.ok() ? method : v1::StreamRequest::CALL_NOT_SET) {
    case v1::StreamRequest::kGenerateKeyPairs:
      put_response(response, *message.mutable_generate_key_pairs());
      break;
    case v1::StreamRequest::kDerivePublicKeys:
      put_response(response, *message.mutable_derive_public_keys());
      break;
    case v1::StreamRequest::kValidatePublicKeys:
      put_response(response, *message.mutable_validate_public_keys());
      break;
    case v1::StreamRequest::kDeriveSharedSecrets:
      put_response(response, *message.mutable_derive_shared_secrets());
      break;
    case v1::StreamRequest::kAct:
      put_response(response, *message.mutable_act());
      break;
    case v1::StreamRequest::kActPublicVartime:
      put_response(response, *message.mutable_act_public_vartime());
      break;
    default:
      message.mutable_failure()->set_code(to_grpc(response.status).error_code());
      message.mutable_failure()->set_message(response.status.message);
  }
  return message;
}

}  // namespace warpside::wire
