// Starts gRPC servers, which all carry the standard health and reflection services. Connections are accepted
// here, since gRPC sets no limit on them, and stops listening for good when it runs out of descriptors.
#pragma once

#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/eventfd.h>

#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <thread>
#include <vector>

#include "service/connections.h"
#include "service/socket.h"

namespace warpside {

struct Endpoint {
  Address address;
  std::shared_ptr<grpc::ServerCredentials> credentials;
};

struct ListeningOptions {
  int max_message_bytes;
  int max_calls;           // at a time, on one connection
  size_t transport_bytes;  // for messages on their way in. Past it, gRPC cancels calls.
  // A connection is asked to leave after this, unless it is zero.
  std::chrono::seconds max_age;
  // Called on another thread, once for each socket that can no longer be reached.
  std::function<void(const Address&)> on_failure;
};

class ListeningServer {
 public:
  // Fills in the ports that were bound. Throws std::runtime_error.
  ListeningServer(std::vector<Endpoint>& endpoints, const std::vector<grpc::Service*>& services,
                  Connections& connections, ListeningOptions options);

  [[nodiscard]] grpc::Server& grpc() const { return *server_; }

  // Closes the listening sockets, and the connections that have made no call. This must come before the gRPC
  // server's shutdown.
  void stop_accepting();

 private:
  struct Port {
    std::list<ListeningSocket> sockets;
    std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor;
  };

  void accept_connections(const std::stop_token& stop);
  void accept_one(const ListeningSocket& socket, grpc::experimental::ExternalConnectionAcceptor& acceptor);

  Connections& connections_;
  const ListeningOptions options_;
  std::unique_ptr<grpc::Server> server_;
  std::vector<Port> ports_;
  Descriptor wake_{eventfd(0, EFD_CLOEXEC), "cannot listen"};
  std::jthread thread_;
};

}  // namespace warpside
