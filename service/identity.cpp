#include "service/identity.h"

#include <grpc/grpc_security.h>
#include <grpcpp/security/auth_context.h>
#include <grpcpp/server_context.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <stdexcept>

#include "service/text.h"

namespace warpside {
namespace {

constexpr std::string_view kAnonymous = "anonymous";

// The prefix ignores case, and so does a DNS name.
std::string normal(const std::string& identity) {
  const std::string lower = lower_case(identity);
  const size_t end = lower.starts_with("dns:") ? lower.size() : std::min(lower.find(':'), lower.size());
  return lower.substr(0, end) + identity.substr(end);
}

// gRPC keeps one authentication context for each connection. Its address tells the connections of a
// Unix socket apart, which their peers' names do not.
std::string connection_of(grpc::ServerContextBase& context) {
  grpc_auth_context* connection = grpc_call_auth_context(context.c_call());
  const auto address = reinterpret_cast<uintptr_t>(connection);
  grpc_auth_context_release(connection);
  return context.peer() + "#" + std::to_string(address);
}

}  // namespace

std::string parse_identity(std::string_view text) {
  std::string identity = normal(std::string(text));
  const size_t colon = identity.find(':');
  const bool has_prefix =
      identity.starts_with("dns:") || identity.starts_with("uri:") || identity.starts_with("cn:");
  if (identity != kAnonymous && (!has_prefix || colon + 1 == identity.size()))
    throw std::runtime_error("an identity must be dns:NAME, uri:URI, cn:NAME or anonymous");
  if (identity.size() > 1024 ||
      std::ranges::any_of(identity, [](unsigned char c) { return std::iscntrl(c) != 0; }))
    throw std::runtime_error("an identity may have 1024 bytes at most, and no control characters");
  if (identity[colon + 1] == ' ' || identity.back() == ' ' ||
      (!identity.starts_with("cn:") && identity.find(' ') != std::string::npos))
    throw std::runtime_error(
        "an identity has spaces only within a common name; give each identity on its own");
  return identity;
}

Caller Caller::of(grpc::ServerContextBase& context) {
  Caller caller;
  const auto auth = context.auth_context();
  const auto certificate =
      auth ? auth->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME) : std::vector<grpc::string_ref>();
  if (certificate.empty()) return {{std::string(kAnonymous)}, connection_of(context)};
  for (const auto& [prefix, property] : {std::pair{"uri:", GRPC_PEER_URI_PROPERTY_NAME},
                                         {"dns:", GRPC_PEER_DNS_PROPERTY_NAME},
                                         {"cn:", GRPC_X509_CN_PROPERTY_NAME}}) {
    for (const grpc::string_ref& value : auth->FindPropertyValues(property))
      caller.identities.push_back(normal(prefix + std::string(value.begin(), value.end())));
  }
  caller.name = caller.identities.empty() ? std::string(certificate[0].begin(), certificate[0].end())
                                          : caller.identities.front();
  return caller;
}

}  // namespace warpside
