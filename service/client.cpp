#include "service/client.h"

#include <grpcpp/create_channel.h>

#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "service/address.h"
#include "service/wire.h"
#include "warpside/v1/warpside.grpc.pb.h"

namespace warpside {

struct Client::Impl {
  std::unique_ptr<v1::Warpside::Stub> stub;
};

namespace {

using Methods = class v1::Warpside::StubInterface::async_interface;
template <class In, class Out>
using Method = void (Methods::*)(grpc::ClientContext*, const In*, Out*, std::function<void(grpc::Status)>);

template <class In, class Out>
void call(Methods& methods, Method<In, Out> method, const Request& request, Evaluator::Callback done) {
  struct State {
    grpc::ClientContext context;
    In in;
    Out out;
    std::optional<std::stop_callback<std::function<void()>>> on_stop;
    ~State() { wire::wipe_message(in); }
  };
  auto state = std::make_shared<State>();
  wire::put_request(request, state->in);
  // gRPC would refuse it with the status of a full queue, which invites the caller to try again.
  if (state->in.ByteSizeLong() > wire::kMaxMessageBytes) {
    done({{Code::kTooLarge, "the call is larger than 9 MiB"}});
    return;
  }
  if (request.deadline != std::chrono::steady_clock::time_point::max()) {
    state->context.set_deadline(std::chrono::system_clock::now() + (request.deadline - std::chrono::steady_clock::now()));
  }
  state->on_stop.emplace(request.stop, [context = &state->context] { context->TryCancel(); });
  (methods.*method)(&state->context, &state->in, &state->out,
                    [state, items = request.items(), done = std::move(done)](const grpc::Status& status) {
                      Response response{wire::from_grpc(status), wire::take_results(state->out)};
                      if (status.ok() && response.results.size() != items) {
                        response = {{Code::kUnavailable, "the server answered with the wrong number of results"}};
                      }
                      done(std::move(response));
                    });
}

}  // namespace

Client::Client(const std::string& address) : impl_(std::make_unique<Impl>()) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(wire::kMaxMessageBytes);
  // A proxy named in the environment would see the keys.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const std::string target = LoopbackAddress::parse(address).text();
  impl_->stub = v1::Warpside::NewStub(grpc::CreateCustomChannel((target[0] == '[' ? "ipv6:" : "ipv4:") + target,
                                                                grpc::InsecureChannelCredentials(), arguments));

  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(30));
  v1::ListSetsResponse listing;
  if (const grpc::Status status = impl_->stub->ListSets(&context, {}, &listing); !status.ok()) {
    throw std::runtime_error("no server answers at " + address + ": " + status.error_message());
  }
  info_ = {listing.backend(), listing.batch_items(), listing.max_queue()};
  for (const auto& set : listing.sets()) {
    sets_.push_back({set.name(), static_cast<int>(set.prime_bits()), set.primes(), set.private_key_bytes(),
                     set.public_key_bytes(), set.log2_keys(), set.compatible_with(), set.security()});
  }
}

Client::~Client() = default;

void Client::submit(Request request, Callback done) {
  if (Status status = request.check_form(); !status.ok()) return done({status});
  Methods& methods = *impl_->stub->async();
  switch (request.operation) {
    case Operation::kGenerate:
      return call<v1::GenerateKeyPairsRequest, v1::GenerateKeyPairsResponse>(methods, &Methods::GenerateKeyPairs, request, std::move(done));
    case Operation::kPublicKey:
      return call<v1::DerivePublicKeysRequest, v1::DerivePublicKeysResponse>(methods, &Methods::DerivePublicKeys, request, std::move(done));
    case Operation::kValidate:
      return call<v1::ValidatePublicKeysRequest, v1::ValidatePublicKeysResponse>(methods, &Methods::ValidatePublicKeys, request, std::move(done));
    case Operation::kDerive:
      return call<v1::DeriveSharedSecretsRequest, v1::DeriveSharedSecretsResponse>(methods, &Methods::DeriveSharedSecrets, request, std::move(done));
    case Operation::kAct:
      return call<v1::ActRequest, v1::ActResponse>(methods, &Methods::Act, request, std::move(done));
    case Operation::kActPublicVartime:
      return call<v1::ActPublicVartimeRequest, v1::ActPublicVartimeResponse>(methods, &Methods::ActPublicVartime, request, std::move(done));
  }
}

}  // namespace warpside
