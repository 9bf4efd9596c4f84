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
  return dispatcher_.receive(caller_, bytes, in, kBytesPerCall, charge_).status;
}

void UnaryCall::finish(const Status& status, const google::protobuf::Message& out) {
  if (status.ok()) *arguments_.out = wire::serialize(out);
  charge_.set(kBytesPerCall + arguments_.out->Length());
  Finish(wire::to_grpc(status));
}

}  // namespace warpside
