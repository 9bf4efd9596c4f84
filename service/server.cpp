#include "service/server.h"

#include <grpc/grpc.h>
#include <grpcpp/security/server_credentials.h>
#include <prometheus/exposer.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>

#include "service/file_watcher.h"
#include "service/handlers.h"
#include "service/health.h"
#include "service/listener.h"
#include "service/log.h"
#include "service/memory_guard.h"
#include "service/resources.h"
#include "service/wire.h"

namespace warpside {
namespace {

using namespace std::chrono_literals;

// How long a stopping server that has computed everything waits for clients to read their answers.
constexpr auto kTimeToRead = 10s;

constexpr size_t kMostProbeConnections = 16;
// For key and TLS files, gRPC's own, the metrics port with its queue, and the probes.
constexpr size_t kReservedDescriptors = 48 + kMostProbeConnections + 2 * Connections::kMostClosing;

// One client's half has room for a full queue.
size_t memory_for_calls(const EngineInfo& engine) {
  return std::max<size_t>(256 << 20, 4096 * engine.max_queue);
}

size_t most_connections(const ServerOptions& options) {
  const size_t free = free_descriptors();
  if (free <= kReservedDescriptors)
    throw std::runtime_error(
        "the limit on open files (`ulimit -n`) leaves none for connections; allow 256 at least");
  return std::min(options.max_connections, free - kReservedDescriptors);
}

std::vector<Listener> listeners_of(const ServerOptions& options) {
  std::vector<Listener> listeners;
  for (const std::string& text : options.listen) {
    const Address address = Address::parse(text);
    listeners.push_back({address, server_credentials(address, options.tls)});
  }
  if (listeners.empty()) throw std::runtime_error("there is no address to listen on");
  return listeners;
}

}  // namespace

class Server::Impl {
 public:
  explicit Impl(ServerOptions options)
      : options_(std::move(options)),
        listeners_(listeners_of(options_)),
        engine_(observed(options_.engine), options_.find_gpus) {
    started_ = &engine_;
    health_.set_devices(engine_.devices());
    require_threads_for_grpc();  // The engine has taken its own since the first check.
    if (!options_.metrics_listen.empty()) serve_metrics(Address::parse(options_.metrics_listen));
    // At its own limit on memory, gRPC turns everyone away. So that lies above the one at which the guard
    // acts.
    const auto most_calls = static_cast<int>(budget_.limit() / kBytesPerCall);
    server_.emplace(
        listeners_, handlers_.services(), connections_,
        listening(wire::kMaxMessageBytes, most_calls, 3 * budget_.limit(), options_.max_connection_age));
    if (!options_.health_listen.empty()) serve_probes(Address::parse(options_.health_listen));
    health_.attach(server_->grpc().GetHealthCheckService());
    address = listeners_.front().address.text();
    for (const Listener& listener : listeners_) {
      const std::string text = listener.address.text();
      const bool has_tls = options_.tls.is_set() && !listener.address.is_unix();
      log::info("listening", "listening on " + text + " with " + engine_.info().backend,
                {{"address", text}, {"security", has_tls ? "mutual TLS" : "plaintext"}});
    }
  }

  ~Impl() {
    health_.set_stopping();
    std::this_thread::sleep_for(options_.drain_delay);
    server_->stop_accepting();
    const auto shutdown = std::async(std::launch::async, [this] { server_->grpc().Shutdown(); });
    streams_.drain();
    auto last_work = std::chrono::steady_clock::now();
    while (shutdown.wait_for(50ms) != std::future_status::ready) {
      if (dispatcher_.is_computing()) last_work = std::chrono::steady_clock::now();
      if (std::chrono::steady_clock::now() - last_work > kTimeToRead)
        grpc_server_cancel_all_calls(server_->grpc().c_server());
    }
    health_.detach();
    if (!probes_) return;
    probes_->stop_accepting();
    probes_->grpc().Shutdown(std::chrono::system_clock::now());
  }

  std::string address;
  std::string metrics_address;

 private:
  EngineOptions observed(EngineOptions options) {
    options.self_test = true;
    options.lock_memory = !options_.keys.empty();
    options.on_notice = [](std::string_view notice) { log::info("device_tuned", notice); };
    options.on_warning = [](std::string_view warning) { log::error("gpu_unused", warning); };
    options.on_batch = [this, next = std::move(options.on_batch)](const BatchReport& batch) {
      if (batch.status.ok()) {
        metrics_->record_batch(batch);
      } else {
        log::error("device_failed", batch.status.message, {{"backend", batch.backend}});
        if (const Engine* engine = started_) health_.set_devices(engine->devices());
      }
      if (next) next(batch);
    };
    return options;
  }

  ListeningOptions listening(int max_message_bytes, int max_calls, size_t transport_bytes,
                             std::chrono::seconds max_age) {
    return {max_message_bytes, max_calls, transport_bytes, max_age, [this](const Address& where) {
              log::error("listener_failed", "nobody can connect to " + where.text() + " any more",
                         {{"address", where.text()}});
              health_.set_listener_failed();
            }};
  }

  [[nodiscard]] Metrics::State state() {
    return {.is_ready = health_.is_ready(),
            .queued_items = engine_.queued_items(),
            .streams = streams_.size(),
            .connections = connections_.size(),
            .call_memory = budget_.used(),
            .held_keys = keys_.size(),
            .bad_files = watcher_.bad_files(),
            .certificate_expiry = watcher_.certificate_expiry(),
            .devices = engine_.devices()};
  }

  void serve_metrics(Address listen) {
    try {
      exposer_.emplace(listen.text(), 2);
    } catch (const std::exception&) {
      throw std::runtime_error("cannot serve metrics on " + listen.text() + "; is the port in use?");
    }
    exposer_->RegisterCollectable(metrics_);
    listen.port = exposer_->GetListeningPorts().at(0);
    metrics_address = listen.text();
    log::info("metrics", "metrics at http://" + metrics_address + "/metrics", {{"address", metrics_address}});
  }

  // The kubelet's probes present no certificate.
  void serve_probes(const Address& where) {
    std::vector<Listener> plain{{where, grpc::InsecureServerCredentials()}};
    probes_.emplace(plain, std::vector<grpc::Service*>{}, probe_connections_,
                    listening(4096, 16, 32 << 20, 0s));
    health_.attach(probes_->grpc().GetHealthCheckService());
    log::info("health", "health at " + plain[0].address.text(), {{"address", plain[0].address.text()}});
  }

  const ServerOptions options_;
  std::vector<Listener> listeners_;
  Health health_;
  std::atomic<const Engine*> started_ = nullptr;
  std::shared_ptr<Metrics> metrics_ = std::make_shared<Metrics>([this] { return state(); });
  std::optional<MemoryBudget> lasting_budget_;  // A worker may let go of a charge as late as its own end.
  Engine engine_;
  KeyStore keys_{options_.keys, engine_};
  FileWatcher watcher_{keys_, options_.tls};
  MemoryBudget& budget_ = lasting_budget_.emplace(memory_for_calls(engine_.info()));
  Connections connections_{most_connections(options_)};
  Connections probe_connections_{kMostProbeConnections};
  Callers callers_;
  Dispatcher dispatcher_{engine_, keys_, budget_, connections_, *metrics_};
  Streams streams_{dispatcher_, std::min(4 * engine_.info().batch_items, engine_.info().max_queue),
                   options_.max_connection_age};
  Handlers handlers_{{engine_, keys_, callers_, dispatcher_, streams_}};
  std::optional<prometheus::Exposer> exposer_;
  MemoryGuard guard_{{&connections_, &probe_connections_}, 2 * budget_.limit()};
  std::optional<ListeningServer> server_;
  std::optional<ListeningServer> probes_;
};

Server::Server(ServerOptions options) {
  require_threads_for_grpc();
  impl_ = std::make_unique<Impl>(std::move(options));
}

Server::~Server() = default;

const std::string& Server::address() const { return impl_->address; }

const std::string& Server::metrics_address() const { return impl_->metrics_address; }

}  // namespace warpside
