#include "service/status_codes.h"

#include <limits>
#include <type_traits>

namespace warpside::wire {
namespace {

// Two pairs of codes share a gRPC code each, so the way back is a choice.
Code code_of(grpc::StatusCode code) {
  switch (code) {
    case grpc::OK:
      return Code::kOk;
    case grpc::NOT_FOUND:
      return Code::kUnknownSet;
    case grpc::INVALID_ARGUMENT:
      return Code::kBadRequest;
    case grpc::RESOURCE_EXHAUSTED:
      return Code::kQueueFull;
    case grpc::PERMISSION_DENIED:
      return Code::kKeyRefused;
    case grpc::UNAUTHENTICATED:
      return Code::kCertificateExpired;
    case grpc::DEADLINE_EXCEEDED:
      return Code::kDeadlineExceeded;
    case grpc::CANCELLED:
      return Code::kCancelled;
    default:
      return Code::kUnavailable;
  }
}

}  // namespace

CodeNames names_of(Code code) {
  switch (code) {
    case Code::kOk:
      return {.label = "ok", .of_call = grpc::OK, .of_item = v1::ITEM_CODE_OK};
    case Code::kWrongLength:
      return {.label = "wrong_length", .of_item = v1::ITEM_CODE_WRONG_LENGTH};
    case Code::kOutsideKeySpace:
      return {.label = "outside_key_space", .of_item = v1::ITEM_CODE_OUTSIDE_KEY_SPACE};
    case Code::kNonCanonicalCurve:
      return {.label = "non_canonical_curve", .of_item = v1::ITEM_CODE_NON_CANONICAL_CURVE};
    case Code::kSingularCurve:
      return {.label = "singular_curve", .of_item = v1::ITEM_CODE_SINGULAR_CURVE};
    case Code::kOrdinaryCurve:
      return {.label = "ordinary_curve", .of_item = v1::ITEM_CODE_ORDINARY_CURVE};
    case Code::kCurveOnSurface:
      return {.label = "curve_on_surface", .of_item = v1::ITEM_CODE_CURVE_ON_SURFACE};
    case Code::kBaseCurveAsPeer:
      return {.label = "base_curve_as_peer", .of_item = v1::ITEM_CODE_BASE_CURVE_AS_PEER};
    case Code::kZeroPrivateKey:
      return {.label = "zero_private_key", .of_item = v1::ITEM_CODE_ZERO_PRIVATE_KEY};
    case Code::kNonCanonicalElement:
      return {.label = "non_canonical_element", .of_item = v1::ITEM_CODE_NON_CANONICAL_ELEMENT};
    case Code::kWrongOrder:
      return {.label = "wrong_order", .of_item = v1::ITEM_CODE_WRONG_ORDER};
    case Code::kDependentBasis:
      return {.label = "dependent_basis", .of_item = v1::ITEM_CODE_DEPENDENT_BASIS};
    case Code::kCorruptBasis:
      return {.label = "corrupt_basis", .of_item = v1::ITEM_CODE_CORRUPT_BASIS};
    case Code::kRandomFailure:
      return {.label = "random_failure", .of_item = v1::ITEM_CODE_RANDOM_FAILURE};
    case Code::kDeviceFailure:
      return {.label = "device_failure", .of_item = v1::ITEM_CODE_DEVICE_FAILURE};
    case Code::kOutOfRounds:
      return {.label = "out_of_rounds", .of_item = v1::ITEM_CODE_OUT_OF_ROUNDS};
    case Code::kUnknownSet:
      return {.label = "unknown_set", .of_call = grpc::NOT_FOUND, .is_refusal = true};
    case Code::kBadRequest:
      return {.label = "bad_request", .of_call = grpc::INVALID_ARGUMENT, .is_refusal = true};
    case Code::kTooLarge:
      return {.label = "too_large", .of_call = grpc::INVALID_ARGUMENT, .is_refusal = true};
    case Code::kQueueFull:
      return {.label = "queue_full", .of_call = grpc::RESOURCE_EXHAUSTED, .is_refusal = true};
    case Code::kOverloaded:
      return {.label = "overloaded", .of_call = grpc::RESOURCE_EXHAUSTED, .is_refusal = true};
    case Code::kKeyRefused:
      return {.label = "key_refused", .of_call = grpc::PERMISSION_DENIED, .is_refusal = true};
    case Code::kCertificateExpired:
      return {.label = "certificate_expired", .of_call = grpc::UNAUTHENTICATED, .is_refusal = true};
    case Code::kDeadlineExceeded:
      return {.label = "deadline_exceeded", .of_call = grpc::DEADLINE_EXCEEDED};
    case Code::kCancelled:
      return {.label = "cancelled", .of_call = grpc::CANCELLED};
    case Code::kUnavailable:
      return {.label = "unavailable", .of_call = grpc::UNAVAILABLE};
  }
  return {};
}

// Tries every value of the enum's type, so that there is no second list to keep in step with the switch.
const std::vector<Code>& all_codes() {
  static const std::vector<Code> codes = [] {
    std::vector<Code> found;
    for (int value = 0; value <= std::numeric_limits<std::underlying_type_t<Code>>::max(); value++) {
      if (const auto code = static_cast<Code>(value); !names_of(code).label.empty()) found.push_back(code);
    }
    return found;
  }();
  return codes;
}

grpc::Status to_grpc(const Status& status) {
  return {names_of(status.code).of_call.value_or(grpc::INTERNAL), status.message};
}

Status from_grpc(const grpc::Status& status) {
  return {code_of(status.error_code()), status.error_message()};
}

void to_item_status(const Status& status, v1::ItemStatus& message) {
  message.set_code(names_of(status.code).of_item.value_or(v1::ITEM_CODE_UNSPECIFIED));
  message.set_message(status.message);
}

Status from_item_status(const v1::ItemStatus& message) {
  for (const Code code : all_codes()) {
    if (names_of(code).of_item == message.code()) return {code, message.message()};
  }
  return {Code::kDeviceFailure, message.message()};
}

}  // namespace warpside::wire
