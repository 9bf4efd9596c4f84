#include "service/wire.h"

#include <array>
#include <utility>

namespace warpside::wire {
namespace {

constexpr std::array<std::pair<Code, grpc::StatusCode>, 9> kCallCodes{{
    {Code::kOk, grpc::OK},
    {Code::kUnknownSet, grpc::NOT_FOUND},
    {Code::kBadRequest, grpc::INVALID_ARGUMENT},
    {Code::kTooLarge, grpc::INVALID_ARGUMENT},
    {Code::kQueueFull, grpc::RESOURCE_EXHAUSTED},
    {Code::kOverloaded, grpc::RESOURCE_EXHAUSTED},
    {Code::kDeadlineExceeded, grpc::DEADLINE_EXCEEDED},
    {Code::kCancelled, grpc::CANCELLED},
    {Code::kUnavailable, grpc::UNAVAILABLE},
}};

constexpr std::array<std::pair<Code, v1::ItemCode>, 10> kItemCodes{{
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

// NOLINTNEXTLINE(misc-no-recursion): messages nest three deep.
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
      } else if (field->type() == Field::TYPE_MESSAGE && repeated) {
        wipe_message(reflection->GetRepeatedMessage(message, field, i));
      }
    }
  }
}

}  // namespace warpside::wire
