#include "service/message_bytes.h"

#include <google/protobuf/io/coded_stream.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include <string>

#include "service/wire.h"

namespace warpside::wire {
namespace {

namespace protobuf = google::protobuf;

// Two lists of the longest, and room for the bounds and the single values.
constexpr size_t kMaxEntries = 2 * kMaxItemsPerCall + 4096;
// A string or a vector, with the least that an allocation takes.
constexpr size_t kBytesPerEntry = 80;

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

Status malformed(const protobuf::Descriptor& type) {
  return {Code::kBadRequest, "the message is no valid " + std::string(type.name())};
}

// Counts fields and the numbers of packed lists, to the input's limit. Returns false if it is malformed.
// NOLINTNEXTLINE(misc-no-recursion): no request's type holds itself.
bool count_entries(const protobuf::Descriptor& type, protobuf::io::CodedInputStream& input, size_t& entries,
                   uint64_t& id) {
  while (input.BytesUntilLimit() > 0) {
    const uint32_t tag = input.ReadTag();
    const uint32_t form = tag % 8;
    uint64_t value = form == kFixed64 ? 8 : 4;
    if (tag == 0 || ((form == kVarint || form == kDelimited) && !input.ReadVarint64(&value))) return false;
    entries++;
    if (form == kVarint) {
      if (tag / 8 == 1) id = value;
      continue;
    }
    if (form != kDelimited && form != kFixed64 && form != kFixed32) return false;
    if (value > static_cast<uint64_t>(input.BytesUntilLimit())) return false;
    const int size = static_cast<int>(value);
    const auto* field = form == kDelimited ? type.FindFieldByNumber(static_cast<int>(tag / 8)) : nullptr;
    if (field != nullptr && field->message_type() != nullptr) {
      const auto outer = input.PushLimit(size);
      if (uint64_t unused = 0; !count_entries(*field->message_type(), input, entries, unused)) return false;
      input.PopLimit(outer);
    } else {
      if (field != nullptr && field->is_packable()) entries += size;
      if (!input.Skip(size)) return false;
    }
  }
  return true;
}

}  // namespace

MessageScan scan_message(const protobuf::Descriptor& type, grpc::ByteBuffer& bytes) {
  grpc::ProtoBufferReader reader(&bytes);
  protobuf::io::CodedInputStream input(&reader);
  static_cast<void>(input.PushLimit(static_cast<int>(bytes.Length())));
  MessageScan found;
  size_t entries = 0;
  if (!count_entries(type, input, entries, found.id)) return {malformed(type), true};
  if (entries > kMaxEntries)
    found.status = {Code::kTooLarge,
                    "a call may have " + std::to_string(kMaxItemsPerCall) + " items at most"};
  found.memory = 2 * (bytes.Length() + entries * kBytesPerEntry);
  return found;
}

Status parse(grpc::ByteBuffer& bytes, protobuf::Message& message) {
  bool is_valid = false;
  {
    grpc::ProtoBufferReader reader(&bytes);
    is_valid = message.ParseFromZeroCopyStream(&reader);
  }
  bytes.Clear();
  if (is_valid) return {};
  wipe_message(message);
  return malformed(*message.GetDescriptor());
}

grpc::ByteBuffer serialize(const protobuf::Message& message) {
  auto* bytes = new SecretBytes(message.ByteSizeLong());
  static_cast<void>(message.SerializeWithCachedSizesToArray(bytes->data()));
  wipe_message(message);
  const grpc::Slice slice(
      bytes->data(), bytes->size(), [](void* owner) { delete static_cast<SecretBytes*>(owner); }, bytes);
  return {&slice, 1};
}

}  // namespace warpside::wire
