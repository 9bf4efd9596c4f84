#include "service/client.h"

#include <grpcpp/create_channel.h>

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <utility>

#include "service/address.h"
#include "service/resources.h"
#include "service/wire.h"

namespace warpside {

namespace {

using Stub = v1::Warpside::Stub;
using ChainStub = v1::Chains::Stub;

struct PendingCall {
  virtual ~PendingCall() = default;
  virtual void answer() = 0;

  void cancel() {
    is_cancelled_here = true;
    context.TryCancel();
  }

  grpc::ClientContext context;
  grpc::Status status;
  std::atomic<bool> is_cancelled_here = false;
  std::array<std::optional<std::stop_callback<std::function<void()>>>, 2> on_stop;
};

template <class M>
struct PendingCallOf final : PendingCall {
  void answer() override {
    Response response = wire::take_response<M>(out);
    response.status = wire::from_grpc(status);
    // gRPC cancels a call that reaches a server just as it stops (grpc/grpc#41785).
    if (response.status.code == Code::kCancelled && !is_cancelled_here)
      response.status = {Code::kUnavailable, "the server is stopping"};
    if (status.ok() && response.results.size() != items) {
      response = {{Code::kUnavailable, "the server answered with the wrong number of results"}};
    }
    done(std::move(response));
  }

  typename M::Out out;
  size_t items = 0;
  Evaluator::Callback done;
};

}  // namespace

// It has a completion queue and a thread of its own. With the callback API, a channel whose last call
// ends as the client goes is destroyed on one of gRPC's threads, which crashes (grpc/grpc#37858).
struct Client::Impl {
  ~Impl() {
    closing.request_stop();
    completions.Shutdown();
    completion_thread.join();
  }

  // Calls a method of whichever stub has it.
  template <class Service, class Function, class... Arguments>
  auto invoke(Function Service::*method, Arguments&&... arguments) const {
    return (*std::get<std::unique_ptr<Service>>(stubs).*method)(std::forward<Arguments>(arguments)...);
  }

  template <class M>
  void start(const Request& request, Callback&& done) {
    typename M::In in;
    wire::put_request<M>(request, in);
    // gRPC would refuse it with the status of a full queue, which invites the caller to try again.
    if (in.ByteSizeLong() > wire::kMaxMessageBytes) {
      wire::wipe_message(in);
      done({{Code::kTooLarge, "the call is larger than 16 MiB"}});
      return;
    }
    auto* call = new PendingCallOf<M>;  // The completion thread deletes it.
    call->items = request.items();
    call->done = std::move(done);
    if (request.deadline != std::chrono::steady_clock::time_point::max()) {
      call->context.set_deadline(std::chrono::system_clock::now() +
                                 (request.deadline - std::chrono::steady_clock::now()));
    }
    call->on_stop[0].emplace(request.stop, [call] { call->cancel(); });
    call->on_stop[1].emplace(closing.get_token(), [call] { call->cancel(); });
    // The reader lives in the call's arena, so its owner must let go before the call can end.
    auto* reader = invoke(M::kCall, &call->context, in, &completions).release();
    wire::wipe_message(in);
    reader->Finish(&call->out, &call->status, static_cast<PendingCall*>(call));
  }

  template <class Service, class In, class Out>
  Out list(grpc::Status (Service::*method)(grpc::ClientContext*, const In&, Out*),
           const std::string& message) const {
    const auto deadline = std::chrono::system_clock::now() + std::chrono::seconds(30);
    Out out;
    grpc::Status status = grpc::Status::CANCELLED;
    // Each replica that is stopping may cancel one try.
    for (int tries = 0; tries < 10 && status.error_code() == grpc::CANCELLED; tries++) {
      grpc::ClientContext context;
      context.set_deadline(deadline);
      status = invoke(method, &context, In(), &out);
    }
    if (!status.ok()) throw std::runtime_error(message + ": " + status.error_message());
    return out;
  }

  void deliver_answers() {
    void* tag = nullptr;
    for (bool ok = false; completions.Next(&tag, &ok);)
      std::unique_ptr<PendingCall>(static_cast<PendingCall*>(tag))->answer();
  }

  std::tuple<std::unique_ptr<Stub>, std::unique_ptr<ChainStub>> stubs;
  std::stop_source closing;
  grpc::CompletionQueue completions;
  std::thread completion_thread{[this] { deliver_answers(); }};
};

Client::Client(const std::string& address, const TlsOptions& tls, const std::string& server_name) {
  require_threads_for_grpc();
  impl_ = std::make_unique<Impl>();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(wire::kMaxMessageBytes);
  // A proxy named in the environment would see the keys.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
  // By default a client looks its host up only every 30 s, even when it has lost every replica.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // These find a replica that has vanished without closing its connection.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Clients in one process would otherwise share a connection, and so a turn in the server's queue.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  const Address where = Address::parse(address);
  if (tls.is_set() && (!server_name.empty() || where.host == "localhost"))
    arguments.SetSslTargetNameOverride(server_name.empty() ? where.host : server_name);
  const char* scheme = where.is_unix()        ? ""
                       : !where.is_local()    ? "dns:///"
                       : where.host[0] == '[' ? "ipv6:"
                                              : "ipv4:";
  const auto channel =
      grpc::CreateCustomChannel(scheme + where.text(), client_credentials(where, tls), arguments);
  impl_->stubs = {v1::Warpside::NewStub(channel), v1::Chains::NewStub(channel)};

  auto listing =
      impl_->list(&Stub::ListSets, "no server answers at " + address +
                                       (tls.is_set() ? " with these certificates" : " without TLS"));
  wire::map_engine(wire::FromMessage(), listing, info_);
  for (auto& set : *listing.mutable_sets()) wire::map_set(wire::FromMessage(), set, sets_.emplace_back());
}

Client::~Client() = default;

std::vector<HeldKeyInfo> Client::held_keys() const {
  auto listing = impl_->list(&Stub::ListKeys, "cannot list the server's keys");
  std::vector<HeldKeyInfo> keys;
  for (auto& key : *listing.mutable_keys()) wire::map_held_key(wire::FromMessage(), key, keys.emplace_back());
  return keys;
}

std::vector<FieldInfo> Client::fields() const {
  auto listing = impl_->list(&ChainStub::ListFields, "cannot list the server's fields");
  std::vector<FieldInfo> fields;
  for (auto& field : *listing.mutable_fields())
    wire::map_field(wire::FromMessage(), field, fields.emplace_back());
  return fields;
}

void Client::submit(Request request, Callback done) {
  if (Status status = request.check_form(); !status.ok()) return done({status});
  wire::with_method(request.operation, [&]<class M>(M) { impl_->start<M>(request, std::move(done)); });
}

}  // namespace warpside
