#include "service/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <prometheus/exposer.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <stdexcept>
#include <utility>

#include "service/address.h"
#include "service/handlers.h"
#include "service/metrics.h"
#include "service/wire.h"

namespace warpside {

struct Server::Impl {
  explicit Impl(EngineOptions options) : engine(observed(std::move(options))) {}

  EngineOptions observed(EngineOptions options) {
    options.on_batch = [this, next = std::move(options.on_batch)](const BatchReport& batch) {
      if (batch.status.ok()) {
        metrics->record_batch(batch);
      } else {
        spdlog::error("a {} worker has failed and stops: {}", batch.backend, batch.status.message);
      }
      if (auto* service = health.load(); service != nullptr && batch.was_last_device) service->Shutdown();
      if (next) next(batch);
    };
    options.on_notice = [](std::string_view notice) { spdlog::info("{}", notice); };
    return options;
  }

  void serve_metrics(LoopbackAddress listen) {
    try {
      exposer.emplace(listen.text(), 1);
    } catch (const std::exception&) {
      throw std::runtime_error("cannot serve metrics on " + listen.text() + "; is the port in use?");
    }
    exposer->RegisterCollectable(metrics);
    listen.port = exposer->GetListeningPorts().at(0);
    metrics_address = listen.text();
  }

  void serve_calls(LoopbackAddress listen) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    // Otherwise a stale server would silently share the port, and take half of the calls.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.SetMaxReceiveMessageSize(wire::kMaxMessageBytes);
    const std::string wanted = listen.text();
    builder.AddListeningPort(wanted, grpc::InsecureServerCredentials(), &listen.port);
    builder.RegisterService(&handlers);
    server = builder.BuildAndStart();
    if (server == nullptr) throw std::runtime_error("cannot listen on " + wanted + "; is the port in use?");
    health = server->GetHealthCheckService();
    health.load()->SetServingStatus(v1::Warpside::service_full_name(), true);
    address = listen.text();
  }

  std::atomic<grpc::HealthCheckServiceInterface*> health = nullptr;
  std::shared_ptr<Metrics> metrics = std::make_shared<Metrics>([this] { return engine.queued_items(); });
  Engine engine;
  Handlers handlers{engine, *metrics};
  std::optional<prometheus::Exposer> exposer;
  std::unique_ptr<grpc::Server> server;
  std::string address;
  std::string metrics_address;
};

Server::Server(ServerOptions options) {
  const LoopbackAddress listen = LoopbackAddress::parse(options.listen);
  impl_ = std::make_unique<Impl>(std::move(options.engine));
  if (!options.metrics_listen.empty()) impl_->serve_metrics(LoopbackAddress::parse(options.metrics_listen));
  impl_->serve_calls(listen);
}

Server::~Server() {
  impl_->server->GetHealthCheckService()->Shutdown();
  impl_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(20));
}

const std::string& Server::address() const { return impl_->address; }

const std::string& Server::metrics_address() const { return impl_->metrics_address; }

const EngineInfo& Server::info() const { return impl_->engine.info(); }

}  // namespace warpside
