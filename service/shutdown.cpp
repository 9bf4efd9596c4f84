#include "service/shutdown.h"

#include <grpc/grpc.h>

#include <chrono>
#include <future>

namespace warpside {
namespace {

using namespace std::chrono_literals;

// How long a stopping server that has computed everything waits for clients to read their answers.
constexpr auto kTimeToRead = 10s;

}  // namespace

void shut_down(ListeningServer& server, Streams& streams, const Dispatcher& dispatcher) {
  server.stop_accepting();
  const auto shutdown = std::async(std::launch::async, [&] { server.grpc().Shutdown(); });
  streams.drain();
  auto last_work = std::chrono::steady_clock::now();
  while (shutdown.wait_for(50ms) != std::future_status::ready) {
    if (dispatcher.is_computing()) last_work = std::chrono::steady_clock::now();
    if (std::chrono::steady_clock::now() - last_work > kTimeToRead)
      grpc_server_cancel_all_calls(server.grpc().c_server());
  }
}

}  // namespace warpside
