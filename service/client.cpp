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
#include "warpside/v1/chains.grpc.pb.h"
#include "warpside/v1/warpside.grpc.pb.h"

namespace warpside {

namespace {

using Stub = v1::Warpside::Stub;
using ChainStub = v1::Chains::Stub;

struct Call {
  virtual ~Call() = default;
  virtual void answer() = 0;

  void withdraw() {
    is_withdrawn = true;
    context.TryCancel();
  }

  grpc::ClientContext context;
  grpc::Status status;
  std::atomic<bool> is_withdrawn = false;
  std::array<std::optional<std::stop_callback<std::function<void()>>>, 2> on_stop;
};

template <class Out>
struct CallOf final : Call {
  void answer() override {
    Response response = wire::take_response(out);
    response.status = wire::from_grpc(status);
    // gRPC cancels a call that reaches a server just as it stops (grpc/grpc#41785).
    if (response.status.code == Code::kCancelled && !is_withdrawn)
      response.status = {Code::kUnavailable, "the server is stopping"};
    if (status.ok() && response.results.size() != items) {
      response = {{Code::kUnavailable, "the server answered with the wrong number of results"}};
    }
    done(std::move(response));
  }

  Out out;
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
    listener.join();
  }

  template <class Service, class In, class Out>
  using Method = std::unique_ptr<grpc::ClientAsyncResponseReader<Out>> (Service::*)(grpc::ClientContext*,
                                                                                    const In&,
                                                                                    grpc::CompletionQueue*);

  template <class Service, class In, class Out>
  void start(Method<Service, In, Out> method, const Request& request, Callback&& done) {
    In in;
    wire::put_request(request, in);
    // gRPC would refuse it with the status of a full queue, which invites the caller to try again.
    if (in.ByteSizeLong() > wire::kMaxMessageBytes) {
      wire::wipe_message(in);
      done({{Code::kTooLarge, "the call is larger than 9 MiB"}});
      return;
    }
    auto* call = new CallOf<Out>;  // The listener deletes it.
    call->items = request.items();
    call->done = std::move(done);
    if (request.deadline != std::chrono::steady_clock::time_point::max()) {
      call->context.set_deadline(std::chrono::system_clock::now() +
                                 (request.deadline - std::chrono::steady_clock::now()));
    }
    call->on_stop[0].emplace(request.stop, [call] { call->withdraw(); });
    call->on_stop[1].emplace(closing.get_token(), [call] { call->withdraw(); });
    // The reader lives in the call's arena, so its owner must let go before the call can end.
    auto* reader =
        ((*std::get<std::unique_ptr<Service>>(stubs)).*method)(&call->context, in, &completions).release();
    wire::wipe_message(in);
    reader->Finish(&call->out, &call->status, static_cast<Call*>(call));
  }

  template <class Service, class In, class Out>
  Out ask(grpc::Status (Service::*method)(grpc::ClientContext*, const In&, Out*),
          const std::string& complaint) const {
    const auto deadline = std::chrono::system_clock::now() + std::chrono::seconds(30);
    Out out;
    grpc::Status status = grpc::Status::CANCELLED;
    // Each replica that is stopping may cancel one try.
    for (int tries = 0; tries < 10 && status.error_code() == grpc::CANCELLED; tries++) {
      grpc::ClientContext context;
      context.set_deadline(deadline);
      status = ((*std::get<std::unique_ptr<Service>>(stubs)).*method)(&context, {}, &out);
    }
    if (!status.ok()) throw std::runtime_error(complaint + ": " + status.error_message());
    return out;
  }

  void listen() {
    void* tag = nullptr;
    for (bool ok = false; completions.Next(&tag, &ok);)
      std::unique_ptr<Call>(static_cast<Call*>(tag))->answer();
  }

  std::tuple<std::unique_ptr<Stub>, std::unique_ptr<ChainStub>> stubs;
  std::stop_source closing;
  grpc::CompletionQueue completions;
  std::thread listener{[this] { listen(); }};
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

  const auto listing =
      impl_->ask(&Stub::ListSets, "no server answers at " + address +
                                      (tls.is_set() ? " with these certificates" : " without TLS"));
  info_ = {listing.backend(), listing.batch_items(), listing.max_queue()};
  for (const auto& set : listing.sets()) {
    sets_.push_back({set.name(), static_cast<int>(set.prime_bits()), set.primes(), set.private_key_bytes(),
                     set.public_key_bytes(), set.log2_keys(), set.compatible_with(), set.security()});
  }
}

Client::~Client() = default;

std::vector<HeldKeyInfo> Client::held_keys() const {
  const auto listing = impl_->ask(&Stub::ListKeys, "cannot list the server's keys");
  std::vector<HeldKeyInfo> keys;
  for (const auto& key : listing.keys())
    keys.push_back({key.name(), key.set(), wire::copy_bytes<Bytes>(key.public_key())});
  return keys;
}

std::vector<FieldInfo> Client::fields() const {
  const auto listing = impl_->ask(&ChainStub::ListFields, "cannot list the server's fields");
  std::vector<FieldInfo> fields;
  for (const auto& field : listing.fields()) {
    fields.push_back({field.name(), static_cast<int>(field.prime_bits()), field.element_bytes(),
                      field.compressed_bytes(), field.even_degree(), field.odd_degree(),
                      wire::copy_bytes<Bytes>(field.even_basis()),
                      wire::copy_bytes<Bytes>(field.odd_basis())});
  }
  return fields;
}

void Client::submit(Request request, Callback done) {
  if (Status status = request.check_form(); !status.ok()) return done({status});
  switch (request.operation) {
    case Operation::kGenerate:
      return impl_->start(&Stub::AsyncGenerateKeyPairs, request, std::move(done));
    case Operation::kPublicKey:
      return impl_->start(&Stub::AsyncDerivePublicKeys, request, std::move(done));
    case Operation::kValidate:
      return impl_->start(&Stub::AsyncValidatePublicKeys, request, std::move(done));
    case Operation::kDerive:
      return impl_->start(&Stub::AsyncDeriveSharedSecrets, request, std::move(done));
    case Operation::kAct:
      return impl_->start(&Stub::AsyncAct, request, std::move(done));
    case Operation::kActPublicVartime:
      return impl_->start(&Stub::AsyncActPublicVartime, request, std::move(done));
    case Operation::kChain:
      return impl_->start(&ChainStub::AsyncChain, request, std::move(done));
    case Operation::kDual:
      return impl_->start(&ChainStub::AsyncDual, request, std::move(done));
    case Operation::kCompress:
      return impl_->start(&ChainStub::AsyncCompress, request, std::move(done));
    case Operation::kDecompress:
      return impl_->start(&ChainStub::AsyncDecompress, request, std::move(done));
  }
}

}  // namespace warpside
