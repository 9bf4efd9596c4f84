#include "service/listener.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server_builder.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <stdexcept>

#include "service/wire.h"

namespace warpside {
namespace {

bool is_answered(const std::string& path) {
  sockaddr_un address{AF_UNIX, {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool connects = connect(probe, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  close(probe);
  return connects;
}

}  // namespace

std::unique_ptr<grpc::Server> listen(std::vector<Listener>& listeners,
                                     const std::vector<grpc::Service*>& services,
                                     std::chrono::seconds max_age) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  // Otherwise a stale server would silently share the port, and take half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Finds clients that have vanished, whose streams would otherwise hold their memory for two hours.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  // Lets clients find a vanished server in the same way.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 10'000);
  // Calls in flight get unlimited time to finish on the old connection.
  if (max_age.count() > 0)
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, static_cast<int>(1000 * max_age.count()));
  builder.SetMaxReceiveMessageSize(wire::kMaxMessageBytes);
  for (grpc::Service* service : services) builder.RegisterService(service);

  std::string wanted;
  for (auto& [address, credentials] : listeners) {
    // gRPC would unlink a live socket as it does a stale one.
    if (address.is_unix() && is_answered(address.path))
      throw std::runtime_error("another server is listening on " + address.text());
    wanted.append(wanted.empty() ? "" : " and ").append(address.text());
    builder.AddListeningPort(address.text(), credentials, &address.port);
  }
  const mode_t mask = umask(0117);  // A Unix socket is for its owner and group.
  auto server = builder.BuildAndStart();
  umask(mask);
  if (server == nullptr)
    throw std::runtime_error("cannot listen on " + wanted + "; is it in use, or not allowed?");
  return server;
}

}  // namespace warpside
