// A call with one request and one answer, from its arrival until gRPC has sent the answer.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include <chrono>
#include <optional>
#include <stop_token>
#include <utility>

#include "service/callers.h"
#include "service/dispatcher.h"
#include "service/wire.h"

namespace warpside {

std::chrono::steady_clock::time_point deadline_of(const grpc::CallbackServerContext& context);

// gRPC's arguments to a method that takes its messages as bytes.
struct RawArguments {
  grpc::CallbackServerContext* context;
  const grpc::ByteBuffer* in;
  grpc::ByteBuffer* out;
};

// It deletes itself. gRPC cancels a call when its client leaves or its deadline passes, and the engine then
// drops its work. The engine answers exactly once in every case, and so Finish is called once.
class UnaryCall final : public grpc::ServerUnaryReactor {
 public:
  UnaryCall(Callers& callers, Dispatcher& dispatcher, RawArguments arguments)
      : dispatcher_(dispatcher),
        arguments_(arguments),
        caller_(callers.of(*arguments.context)),
        charge_(dispatcher.empty_charge(caller_)) {}

  // Answers at once, with what fill(request, caller, response) gives. That returns a Status.
  template <class In, class Out, class Fill>
  grpc::ServerUnaryReactor* look_up(Fill fill) {
    In in;
    Out out;
    Status status = receive(in);
    if (status.ok()) status = fill(in, caller_, out);
    if (status.ok()) status = charge_.add(out.ByteSizeLong());
    finish(status, out);
    return this;
  }

  // Answers when the engine has. M is one of methods.h.
  template <class M>
  grpc::ServerUnaryReactor* evaluate() {
    using Out = typename M::Out;
    typename M::In in;
    if (const Status status = receive(in); !status.ok()) {
      finish(status, Out());
      return this;
    }
    Request request = wire::take_request<M>(in);
    request.stop = stop_.get_token();
    request.deadline = deadline_of(*arguments_.context);
    dispatcher_.submit(std::move(request), caller_, charge_, [this](const Response& response) {
      Out out;
      wire::put_response<M>(response, out);
      finish(response.status, out);
    });
    return this;
  }

 private:
  Status receive(google::protobuf::Message& in);
  void finish(const Status& status, const google::protobuf::Message& out);

  void OnCancel() override { stop_.request_stop(); }
  void OnDone() override;

  Dispatcher& dispatcher_;
  const RawArguments arguments_;
  const Caller caller_;
  Dispatcher::Charge charge_;
  std::optional<size_t> refused_bytes_;
  std::stop_source stop_;
};

}  // namespace warpside
