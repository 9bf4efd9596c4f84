#include "service/callers.h"

#include <grpc/grpc_security.h>
#include <grpcpp/security/auth_context.h>
#include <grpcpp/server_context.h>

#include <cstdint>

#include "service/tls.h"

namespace warpside {
namespace {

constexpr size_t kMaxRememberedCertificates = 1024;

// gRPC keeps one authentication context for each connection. Its address tells the connections of a
// Unix socket apart, which their peers' names do not.
std::string number_of_connection(grpc::ServerContextBase& context) {
  grpc_auth_context* connection = grpc_call_auth_context(context.c_call());
  const auto address = reinterpret_cast<uintptr_t>(connection);
  grpc_auth_context_release(connection);
  return std::to_string(address);
}

}  // namespace

std::chrono::system_clock::time_point Callers::expiry_of(const std::string& certificate) {
  const std::lock_guard lock(mutex_);
  if (const auto known = expiries_.find(certificate); known != expiries_.end()) return known->second;
  if (expiries_.size() == kMaxRememberedCertificates) expiries_.clear();
  return expiries_[certificate] = expiry_of_certificate(certificate);
}

Caller Callers::of(grpc::ServerContextBase& context) {
  Caller caller{.peer = context.peer()};
  const auto auth = context.auth_context();
  const auto certificates =
      auth ? auth->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME) : std::vector<grpc::string_ref>();
  if (certificates.empty()) {
    caller.identities = {std::string(kAnonymous)};
    caller.name = caller.peer + "#" + number_of_connection(context);
    return caller;
  }
  for (const auto& [prefix, property] : {std::pair{"uri:", GRPC_PEER_URI_PROPERTY_NAME},
                                         {"dns:", GRPC_PEER_DNS_PROPERTY_NAME},
                                         {"cn:", GRPC_X509_CN_PROPERTY_NAME}}) {
    for (const grpc::string_ref& value : auth->FindPropertyValues(property))
      caller.identities.push_back(normal_identity(prefix + std::string(value.begin(), value.end())));
  }
  const std::string certificate(certificates[0].begin(), certificates[0].end());
  caller.name = caller.identities.empty() ? certificate : caller.identities.front();
  caller.expiry = expiry_of(certificate);
  return caller;
}

}  // namespace warpside
