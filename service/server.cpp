#include "service/server.h"

#include <atomic>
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
#include "service/metrics_port.h"
#include "service/probe_port.h"
#include "service/resources.h"
#include "service/server_limits.h"
#include "service/shutdown.h"
#include "service/wire.h"

namespace warpside {
namespace {

std::vector<Endpoint> endpoints_of(const ServerOptions& options) {
  require_threads_for_grpc();  // Making credentials starts gRPC.
  std::vector<Endpoint> endpoints;
  for (const std::string& text : options.listen) {
    const Address address = Address::parse(text);
    endpoints.push_back({address, server_credentials(address, options.tls)});
  }
  if (endpoints.empty()) throw std::runtime_error("there is no address to listen on");
  return endpoints;
}

}  // namespace

class Server::Impl {
 public:
  explicit Impl(ServerOptions options)
      : options_(std::move(options)),
        endpoints_(endpoints_of(options_)),
        engine_(engine_options_for_serving(options_.engine), options_.find_gpus) {
    started_engine_ = &engine_;
    health_.set_devices(engine_.devices());
    // gRPC starts more threads from here on, and the engine's workers may have taken the room for them.
    require_threads_for_grpc();
    if (!options_.metrics_listen.empty())
      metrics_port_.emplace(Address::parse(options_.metrics_listen), metrics_);
    const auto on_failure = [this](const Address& where) { report_unreachable(where); };
    server_.emplace(endpoints_, handlers_.services(), connections_,
                    ListeningOptions{.max_message_bytes = wire::kMaxMessageBytes,
                                     .max_calls = limits_.calls_per_connection,
                                     .transport_bytes = limits_.transport_memory,
                                     .max_age = options_.max_connection_age,
                                     .on_failure = on_failure});
    if (!options_.health_listen.empty())
      probe_port_.emplace(Address::parse(options_.health_listen), probe_connections_, health_, on_failure);
    health_.attach(server_->grpc().GetHealthCheckService());
    address = endpoints_.front().address.text();
    if (metrics_port_) metrics_address = metrics_port_->address();
    log_addresses();
  }

  ~Impl() {
    health_.set_stopping();
    std::this_thread::sleep_for(options_.drain_delay);
    shut_down(*server_, streams_, dispatcher_);
    health_.detach();
  }

  std::string address;
  std::string metrics_address;

 private:
  EngineOptions engine_options_for_serving(EngineOptions options) {
    options.self_test = true;
    options.lock_memory = !options_.keys.empty();
    options.on_notice = [](std::string_view notice) { log::info("device_tuned", notice); };
    options.on_warning = [](std::string_view warning) { log::error("gpu_unused", warning); };
    options.on_batch = [this, next = std::move(options.on_batch)](const BatchReport& batch) {
      if (batch.status.ok()) {
        metrics_->record_batch(batch);
      } else {
        log::error("device_failed", batch.status.message, {{"backend", batch.backend}});
        if (const Engine* engine = started_engine_) health_.set_devices(engine->devices());
      }
      if (next) next(batch);
    };
    return options;
  }

  void report_unreachable(const Address& where) {
    log::error("listener_failed", "nobody can connect to " + where.text() + " any more",
               {{"address", where.text()}});
    health_.set_listener_failed();
  }

  void log_addresses() const {
    for (const Endpoint& endpoint : endpoints_) {
      const std::string text = endpoint.address.text();
      const bool has_tls = options_.tls.is_set() && !endpoint.address.is_unix();
      log::info("listening", "listening on " + text + " with " + engine_.info().backend,
                {{"address", text}, {"security", has_tls ? "mutual TLS" : "plaintext"}});
    }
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

  const ServerOptions options_;
  std::vector<Endpoint>
      endpoints_;  // first, so that a bad address or TLS file need not wait for the self-test
  Health health_;
  std::atomic<const Engine*> started_engine_ = nullptr;  // Workers report their self-tests before it is set.
  std::shared_ptr<Metrics> metrics_ = std::make_shared<Metrics>([this] { return state(); });
  // The engine gives the budget's size, but a worker may let go of a charge as late as its own end.
  std::optional<MemoryBudget> budget_storage_;
  Engine engine_;
  KeyStore keys_{options_.keys, engine_};
  FileWatcher watcher_{keys_, options_.tls};
  const ServerLimits limits_{options_, engine_.info()};
  MemoryBudget& budget_ = budget_storage_.emplace(limits_.call_memory);
  Connections connections_{limits_.connections};
  Connections probe_connections_{ProbePort::kMaxConnections};
  Callers callers_;
  Dispatcher dispatcher_{engine_, keys_, budget_, connections_, *metrics_};
  Streams streams_{dispatcher_, limits_.stream_window, options_.max_connection_age};
  Handlers handlers_{{engine_, keys_, callers_, dispatcher_, streams_}};
  std::optional<MetricsPort> metrics_port_;
  MemoryGuard guard_{{&connections_, &probe_connections_}, limits_.heap_growth};
  std::optional<ListeningServer> server_;
  std::optional<ProbePort> probe_port_;
};

Server::Server(ServerOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {}

Server::~Server() = default;

const std::string& Server::address() const { return impl_->address; }

const std::string& Server::metrics_address() const { return impl_->metrics_address; }

}  // namespace warpside
