#include "host/c_api/buffers.h"

#include <algorithm>
#include <string>

#include "host/c_api/statuses.h"

namespace warpside::c_api {
namespace {

void write_padded(const warpside_buffer& buffer, size_t item, const SecretBytes& value) {
  if (buffer.data == nullptr || item >= buffer.count) return;
  uint8_t* const room = buffer.data + item * buffer.size;
  const size_t size = std::min(value.size(), buffer.size);
  std::fill(std::copy_n(value.begin(), size, room), room + buffer.size, 0);
}

}  // namespace

Status check_list(const char* name, const warpside_list& list, size_t items) {
  if (list.count > 1 && list.count != items) {
    return {Code::kBadRequest, "the call has " + std::to_string(items) + " items and " +
                                   std::to_string(list.count) + " " + name +
                                   ": give as many, or a single one"};
  }
  const bool has_bytes = list.sizes != nullptr ? std::any_of(list.sizes, list.sizes + list.count,
                                                             [](size_t size) { return size > 0; })
                                               : list.count > 0 && list.size > 0;
  if (has_bytes && list.data == nullptr)
    return {Code::kBadRequest, std::string("the ") + name + " are at NULL"};
  return {};
}

Status check_buffer(const char* name, const warpside_buffer& buffer, size_t items, size_t size) {
  if (buffer.data == nullptr || (buffer.count == items && (size == 0 || buffer.size == size))) return {};
  return {Code::kBadRequest, std::string("the buffer for ") + name + " has room for " +
                                 std::to_string(buffer.count) + " of " + std::to_string(buffer.size) +
                                 " bytes, and needs room for " + std::to_string(items) +
                                 (size > 0 ? " of " + std::to_string(size) : "")};
}

std::span<const uint8_t> ListReader::next() {
  const std::span value(list_.data + offset_, list_.sizes != nullptr ? list_.sizes[index_] : list_.size);
  if (list_.count > 1) {
    index_++;
    offset_ += value.size();
  }
  return value;
}

void ResultWriter::write_values(size_t item, const Result& result) const noexcept {
  write_padded(to_.private_keys, item, result.private_key);
  write_padded(to_.curves, item, result.curve);
  write_padded(to_.j_invariants, item, result.j_invariant);
  write_padded(to_.points, item, result.points);
}

void ResultWriter::note(size_t item, warpside_code code, const char* message) noexcept {
  if (to_.statuses != nullptr) write_status(code, message, to_.statuses + item);
  if (code == WARPSIDE_OK || item >= first_failure_) return;
  first_failure_ = item;
  its_code_ = code;
}

void ResultWriter::write(size_t item, const Result& result) noexcept {
  write_values(item, result);
  note(item, code_of(result.status.code), result.status.message.c_str());
}

void ResultWriter::fail(size_t first, size_t count, const warpside_status& status) noexcept {
  for (size_t item = first; item < first + count; item++) {
    write_values(item, {});
    note(item, status.code, status.message);
  }
}

warpside_code ResultWriter::end(const warpside_status& of_call) noexcept {
  write_status(of_call.code, of_call.message, to_.call_status);
  return its_code_ != WARPSIDE_OK ? its_code_ : of_call.code;
}

}  // namespace warpside::c_api
