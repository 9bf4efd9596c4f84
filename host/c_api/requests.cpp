#include "host/c_api/requests.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "kernels/chain/job.h"

namespace warpside::c_api {
namespace {

// C may have stored any number in the enum, and C++ may not read one as that type.
std::optional<Operation> operation_of(const warpside_request& request) {
  uint32_t number = 0;
  static_assert(sizeof number == sizeof request.operation);
  std::memcpy(&number, &request.operation, sizeof number);
  switch (number) {
    case WARPSIDE_GENERATE:
      return Operation::kGenerate;
    case WARPSIDE_PUBLIC_KEYS:
      return Operation::kPublicKey;
    case WARPSIDE_VALIDATE:
      return Operation::kValidate;
    case WARPSIDE_DERIVE:
      return Operation::kDerive;
    case WARPSIDE_ACT:
      return Operation::kAct;
    case WARPSIDE_ACT_PUBLIC_VARTIME:
      return Operation::kActPublicVartime;
    case WARPSIDE_TWIST:
      return Operation::kTwist;
    case WARPSIDE_CHAIN:
      return Operation::kChain;
    case WARPSIDE_DUAL:
      return Operation::kDual;
    case WARPSIDE_COMPRESS:
      return Operation::kCompress;
    case WARPSIDE_DECOMPRESS:
      return Operation::kDecompress;
    default:
      return std::nullopt;
  }
}

// Zero where there is no such result, or where the engine will refuse the name.
struct ResultSizes {
  size_t private_key = 0;
  size_t curve = 0;
  size_t j_invariant = 0;
  size_t points = 0;
};

// An item with too many points fails alone, and so needs no room.
size_t room_for_images(const warpside_list& points, size_t element_bytes) {
  size_t room = 0;
  ListReader reader(points);
  for (size_t i = 0; i < points.count; i++) {
    if (const size_t size = reader.next().size(); size <= kMaxChainPoints * element_bytes)
      room = std::max(room, size);
  }
  return room;
}

ResultSizes result_sizes(Operation operation, const warpside_request& request, size_t room_for_points) {
  if (!is_about_chains(operation)) {
    const warpside_set* set = warpside_find_set(request.set);
    if (set == nullptr || operation == Operation::kValidate) return {};
    return {.private_key = operation == Operation::kGenerate ? set->private_key_bytes : 0,
            .curve = set->public_key_bytes};
  }
  const warpside_field* field = warpside_find_field(request.set);
  if (field == nullptr) return {};
  const size_t element = field->element_bytes;
  if (operation == Operation::kCompress) return {.curve = field->compressed_bytes};
  if (operation == Operation::kDecompress) return {.points = std::max(room_for_points, 3 * element)};
  return {.curve = element,
          .j_invariant = element,
          .points = std::max(room_for_points, room_for_images(request.points, element))};
}

// A single value stays single, so that a shared curve is validated once.
template <class Entry>
void read_into(std::vector<Entry>& list, ListReader& reader, size_t items) {
  const size_t count = reader.count() > 1 ? items : reader.count();
  list.reserve(count);
  while (list.size() < count) {
    const std::span<const uint8_t> value = reader.next();
    list.emplace_back(value.begin(), value.end());
  }
}

}  // namespace

Status check_request(const warpside_request& request, const warpside_results& results) {
  const std::optional<Operation> operation = operation_of(request);
  if (!operation) return {Code::kBadRequest, "unknown operation"};
  if (request.set == nullptr) return {Code::kBadRequest, "the name of the set or the field is NULL"};
  if (request.bound_count > 0 && request.bounds == nullptr)
    return {Code::kBadRequest, "the bounds are at NULL"};
  const size_t items = request.items;
  for (const Status& status :
       {check_list("keys, vectors or scalars", request.secrets, items),
        check_list("curves", request.curves, items), check_list("points", request.points, items)}) {
    if (!status.ok()) return status;
  }
  const ResultSizes sizes = result_sizes(*operation, request, results.points.size);
  for (const Status& status : {check_buffer("private keys", results.private_keys, items, sizes.private_key),
                               check_buffer("curves", results.curves, items, sizes.curve),
                               check_buffer("j-invariants", results.j_invariants, items, sizes.j_invariant),
                               check_buffer("points", results.points, items, sizes.points)}) {
    if (!status.ok()) return status;
  }
  return {};
}

Request RequestReader::next(size_t items) {
  const Operation operation = operation_of(request_).value();
  Request request{.set = request_.set,
                  .operation = operation,
                  .count = operation == Operation::kGenerate ? items : 0,
                  .bounds = {request_.bounds, request_.bounds + request_.bound_count},
                  .shake256 = request_.shake256,
                  .degree = request_.degree != nullptr ? request_.degree : "",
                  .split_prime = request_.split_prime,
                  .wide_exponents = request_.wide_exponents};
  read_into(request.secrets, secrets_, items);
  read_into<Bytes>(request.curves, curves_, items);
  read_into(request.points, points_, items);
  return request;
}

}  // namespace warpside::c_api
