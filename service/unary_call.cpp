#include "service/unary_call.h"

namespace warpside {

std::chrono::steady_clock::time_point deadline_of(const grpc::CallbackServerContext& context) {
  // A longer time could overflow the clock.
  const auto left = context.deadline() - std::chrono::system_clock::now();
  return left > std::chrono::years(1) ? std::chrono::steady_clock::time_point::max()
                                      : std::chrono::steady_clock::now() + left;
}

// gRPC does not read the bytes again, but would keep them while the call waits.
Status UnaryCall::receive(google::protobuf::Message& in) {
  auto& bytes = const_cast<grpc::ByteBuffer&>(*arguments_.in);
  const size_t length = bytes.Length();
  Status status = dispatcher_.receive(caller_, bytes, in, kBytesPerCall, charge_).status;
  if (!status.ok()) refused_bytes_ = length;
  return status;
}

void UnaryCall::finish(const Status& status, const google::protobuf::Message& out) {
  if (status.ok()) *arguments_.out = wire::serialize(out);
  if (!refused_bytes_) charge_.set(kBytesPerCall + arguments_.out->Length());
  Finish(wire::to_grpc(status));
}

void UnaryCall::OnDone() {
  if (refused_bytes_) dispatcher_.note_refusal_sent(caller_, *refused_bytes_);
  delete this;
}

}  // namespace warpside
