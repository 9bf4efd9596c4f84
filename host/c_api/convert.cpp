// The functions of warpside.h that need no engine.
#include "warpside/convert.h"

#include <cstring>

#include "host/actions/sets.h"
#include "host/c_api/buffers.h"
#include "host/c_api/statuses.h"

namespace warpside::c_api {
namespace {

struct Conversion {
  Converted (*convert)(std::string_view, std::span<const uint8_t>);
  size_t warpside_set::*result_bytes;
};

Conversion conversion_of(uint32_t number) {
  switch (number) {
    case WARPSIDE_PRIVATE_KEY_TO_EXPONENTS:
      return {private_key_to_exponents, &warpside_set::prime_count};
    case WARPSIDE_PRIVATE_KEY_FROM_EXPONENTS:
      return {private_key_from_exponents, &warpside_set::private_key_bytes};
    case WARPSIDE_CURVE_TO_INTEGER:
      return {curve_to_integer, &warpside_set::public_key_bytes};
    case WARPSIDE_CURVE_FROM_INTEGER:
      return {curve_from_integer, &warpside_set::public_key_bytes};
    default:
      return {};
  }
}

// If check() passes, next() gives the Converted of each item in turn.
warpside_code fill(const char* name, size_t warpside_set::*result_bytes, warpside_buffer results,
                   warpside_status* statuses, auto check, auto next) {
  ResultWriter writer({statuses, {}, results, {}, {}, nullptr});
  size_t done = 0;
  const warpside_status status = guarded([&] {
    const warpside_set* set = warpside_find_set(name);
    Status checked = set != nullptr ? check() : unknown_set(all_sets());
    if (checked.ok()) checked = check_buffer("results", results, results.count, set->*result_bytes);
    for (; checked.ok() && done < results.count; done++) {
      Converted converted = next();
      writer.write(done, {.status = std::move(converted.status), .curve = std::move(converted.bytes)});
    }
    return checked;
  });
  writer.fail(done, results.count - done, status);
  return writer.end(status);
}

}  // namespace
}  // namespace warpside::c_api

using namespace warpside;
using namespace warpside::c_api;

warpside_code warpside_convert(const char* set, warpside_conversion conversion, warpside_list values,
                               warpside_buffer results, warpside_status* statuses) {
  uint32_t number = 0;  // C may pass any, and C++ may not read one as the enum.
  std::memcpy(&number, &conversion, sizeof number);
  const Conversion chosen = conversion_of(number);
  const auto check = [&]() -> Status {
    if (chosen.convert == nullptr) return {Code::kBadRequest, "unknown conversion"};
    if (values.count == 0 && results.count > 0) return {Code::kBadRequest, "there are no values to convert"};
    return check_list("values", values, results.count);
  };
  ListReader reader(values);
  return fill(set, chosen.result_bytes, results, statuses, check,
              [&] { return chosen.convert(set, reader.next()); });
}

warpside_code warpside_private_keys_from_stream(const char* set, warpside_read_stream read, void* context,
                                                warpside_buffer private_keys, warpside_status* statuses) {
  const auto check = [&] {
    return read != nullptr ? Status{} : Status{Code::kBadRequest, "the stream is NULL"};
  };
  bool is_sound = true;  // After a failure, later keys would come from the wrong place in the stream.
  const auto source = [&](std::span<uint8_t> bytes) {
    return is_sound = is_sound && read(context, bytes.data(), bytes.size());
  };
  return fill(set, &warpside_set::private_key_bytes, private_keys, statuses, check,
              [&] { return private_key_from_stream(set, source); });
}
