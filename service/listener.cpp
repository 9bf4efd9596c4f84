#include "service/listener.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <stdexcept>

namespace warpside {
namespace {

using namespace std::chrono_literals;

// Each stream of the reflection service takes one.
constexpr int kMaxBlockingThreads = 8;

void configure(grpc::ServerBuilder& builder, const ListeningOptions& options) {
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 10'000);
  // Finds clients that have vanished, whose streams would otherwise hold their memory for two hours.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  // Lets clients find a vanished server in the same way.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
  // Calls in flight get unlimited time to finish on the old connection.
  if (options.max_age.count() > 0)
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               static_cast<int>(1000 * options.max_age.count()));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, options.max_calls);
  builder.SetMaxReceiveMessageSize(options.max_message_bytes);
  // gRPC would inflate a message whole before it checks its size, and keys do not compress.
  for (const auto algorithm : {GRPC_COMPRESS_DEFLATE, GRPC_COMPRESS_GZIP})
    builder.SetCompressionAlgorithmSupportStatus(algorithm, false);
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(options.transport_bytes).SetMaxThreads(kMaxBlockingThreads));
}

// As gRPC does on sockets of its own.
void configure_tcp(int socket) {
  const int yes = 1;
  const int longest_unacknowledged_ms = 20'000;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &longest_unacknowledged_ms,
             sizeof longest_unacknowledged_ms);
}

}  // namespace

ListeningServer::ListeningServer(std::vector<Endpoint>& endpoints,
                                 const std::vector<grpc::Service*>& services, Connections& connections,
                                 ListeningOptions options)
    : connections_(connections), options_(std::move(options)) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  configure(builder, options_);
  for (grpc::Service* service : services) builder.RegisterService(service);
  ports_.reserve(endpoints.size());
  for (auto& [address, credentials] : endpoints) {
    ports_.push_back(
        {ListeningSocket::open(address),
         builder.experimental().AddExternalConnectionAcceptor(
             grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, credentials)});
  }
  server_ = builder.BuildAndStart();
  if (server_ == nullptr) throw std::runtime_error("gRPC cannot start a server");
  thread_ = std::jthread([this](const std::stop_token& stop) { accept_connections(stop); });
}

void ListeningServer::stop_accepting() {
  thread_ = {};
  for (Port& port : ports_) port.sockets.clear();
  connections_.end_those_without_calls();  // gRPC would wait for their handshakes.
}

void ListeningServer::accept_connections(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { eventfd_write(wake_.get(), 1); });
  while (!stop.stop_requested()) {
    std::vector<pollfd> waits{{wake_.get(), POLLIN, 0}};
    for (Port& port : ports_) {
      port.sockets.remove_if([this](const ListeningSocket& socket) {
        if (socket.can_be_reached()) return false;
        options_.on_failure(socket.address());
        return true;
      });
      for (const ListeningSocket& socket : port.sockets) waits.push_back({socket.get(), POLLIN, 0});
    }
    if (poll(waits.data(), waits.size(), 1000) <= 0) continue;
    for (const Port& port : ports_) {
      for (const ListeningSocket& socket : port.sockets) accept_one(socket, *port.acceptor);
    }
  }
}

// Whatever is short, the connection waits in the kernel's queue meanwhile.
void ListeningServer::accept_one(const ListeningSocket& socket,
                                 grpc::experimental::ExternalConnectionAcceptor& acceptor) {
  if (!connections_.can_admit()) return std::this_thread::sleep_for(1ms);
  grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters accepted;
  accepted.listener_fd = socket.get();
  accepted.fd = accept4(socket.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
  if (accepted.fd < 0) {
    if (errno != EAGAIN) std::this_thread::sleep_for(10ms);
  } else if (connections_.admit(accepted.fd)) {
    if (!socket.address().is_unix()) configure_tcp(accepted.fd);
    acceptor.HandleNewConnection(&accepted);
  } else {
    close(accepted.fd);
  }
}

}  // namespace warpside
