// Messages as the bytes that gRPC carries. The server parses them itself, so that it can first learn the
// cost.
#pragma once

#include <google/protobuf/message.h>
#include <grpcpp/support/byte_buffer.h>

#include <cstddef>
#include <cstdint>

#include "warpside/status.h"

namespace warpside::wire {

// What can be learnt of a message without any memory.
struct MessageScan {
  Status status;  // not ok if it is malformed, or has more entries than any valid call
  bool is_malformed = false;
  size_t memory = 0;  // that it takes once parsed, and again as a Request
  uint64_t id = 0;    // its first field, if that is a number
};

MessageScan scan_message(const google::protobuf::Descriptor& type, grpc::ByteBuffer& bytes);

// Frees the bytes. If they are malformed, it wipes what it has read of them.
Status parse(grpc::ByteBuffer& bytes, google::protobuf::Message& message);

// Wipes the message. The bytes are wiped when gRPC lets go of them.
grpc::ByteBuffer serialize(const google::protobuf::Message& message);

}  // namespace warpside::wire
