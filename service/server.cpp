#include "service/server.h"

#include <grpc/grpc.h>
#include <grpcpp/security/server_credentials.h>
#include <prometheus/exposer.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>

#include "service/handlers.h"
#include "service/health.h"
#include "service/listener.h"
#include "service/log.h"

namespace warpside {
namespace {

using namespace std::chrono_literals;

// How long a stopping server that has computed everything waits for clients to read their answers.
constexpr auto kTimeToRead = 10s;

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
    if (const auto complaints = reload(); !complaints.empty()) throw std::runtime_error(complaints.front());
    if (!options_.metrics_listen.empty()) serve_metrics(Address::parse(options_.metrics_listen));
    server_ = listen(listeners_, {&handlers_, &chain_handlers_}, options_.max_connection_age);
    if (!options_.health_listen.empty()) serve_probes(Address::parse(options_.health_listen));
    health_.attach(server_->GetHealthCheckService());
    address = listeners_.front().address.text();
    for (const Listener& listener : listeners_) {
      const std::string text = listener.address.text();
      const bool has_tls = options_.tls.is_set() && !listener.address.is_unix();
      log::info("listening", "listening on " + text + " with " + engine_.info().backend,
                {{"address", text}, {"security", has_tls ? "mutual TLS" : "plaintext"}});
    }
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch_files(stop); });
  }

  ~Impl() {
    health_.set_stopping();
    std::this_thread::sleep_for(options_.drain_delay);
    const auto shutdown = std::async(std::launch::async, [this] { server_->Shutdown(); });
    streams_.drain();
    auto last_work = std::chrono::steady_clock::now();
    while (shutdown.wait_for(50ms) != std::future_status::ready) {
      if (dispatcher_.is_computing()) last_work = std::chrono::steady_clock::now();
      if (std::chrono::steady_clock::now() - last_work > kTimeToRead)
        grpc_server_cancel_all_calls(server_->c_server());
    }
    health_.detach();
    if (probes_ != nullptr) probes_->Shutdown(std::chrono::system_clock::now());
  }

  std::string address;
  std::string metrics_address;

 private:
  EngineOptions observed(EngineOptions options) {
    options.self_test = true;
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

  // Returns what is wrong with the keys and the certificates.
  std::vector<std::string> reload() {
    std::vector<std::string> complaints = keys_.reload();
    try {
      if (options_.tls.is_set()) certificate_expiry_ = check_tls_files(options_.tls);
    } catch (const std::runtime_error& error) {
      complaints.emplace_back(error.what());
    }
    bad_files_ = complaints.size();
    return complaints;
  }

  // Polling follows the links that Kubernetes swaps, which a watch on the files would miss.
  void watch_files(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    std::vector<std::string> known;
    while (!never.wait_for(lock, stop, 1s, [&] { return stop.stop_requested(); })) {
      std::vector<std::string> complaints = reload();
      for (const std::string& complaint : complaints) {
        if (std::ranges::find(known, complaint) == known.end()) log::error("bad_file", complaint);
      }
      known = std::move(complaints);
    }
  }

  [[nodiscard]] Metrics::State state() const {
    return {.is_ready = health_.is_ready(),
            .queued_items = engine_.queued_items(),
            .streams = streams_.size(),
            .held_keys = keys_.size(),
            .bad_files = bad_files_,
            .certificate_expiry = certificate_expiry_,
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
    probes_ = listen(plain, {}, 0s);
    health_.attach(probes_->GetHealthCheckService());
    log::info("health", "health at " + plain[0].address.text(), {{"address", plain[0].address.text()}});
  }

  const ServerOptions options_;
  std::vector<Listener> listeners_;
  Health health_;
  std::atomic<const Engine*> started_ = nullptr;
  std::atomic<size_t> bad_files_ = 0;
  std::atomic<std::chrono::system_clock::time_point> certificate_expiry_{};
  std::shared_ptr<Metrics> metrics_ = std::make_shared<Metrics>([this] { return state(); });
  Engine engine_;
  KeyStore keys_{options_.keys, engine_};
  Dispatcher dispatcher_{engine_, keys_, *metrics_};
  Streams streams_{dispatcher_, std::min(4 * engine_.info().batch_items, engine_.info().max_queue),
                   options_.max_connection_age};
  Handlers handlers_{engine_, keys_, dispatcher_, streams_};
  ChainHandlers chain_handlers_{engine_, dispatcher_};
  std::optional<prometheus::Exposer> exposer_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<grpc::Server> probes_;
  std::jthread watcher_;
};

Server::Server(ServerOptions options) : impl_(std::make_unique<Impl>(std::move(options))) {}

Server::~Server() = default;

const std::string& Server::address() const { return impl_->address; }

const std::string& Server::metrics_address() const { return impl_->metrics_address; }

}  // namespace warpside
