// Mutual TLS, for the server and the client alike.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "service/address.h"

namespace grpc {
class ChannelCredentials;
class ServerCredentials;
}  // namespace grpc

namespace warpside {

struct TlsOptions {
  // Paths of PEM files: one's own chain and key, and the authorities that the other side must come from.
  std::string certificate{};
  std::string key{};
  std::string authority{};
  // Allows plaintext off this machine.
  bool insecure = false;

  [[nodiscard]] bool is_set() const { return !(certificate.empty() && key.empty() && authority.empty()); }
};

// Returns when the certificate expires. Throws std::runtime_error if a file is missing or is not what it
// should be, which gRPC would only log.
std::chrono::system_clock::time_point check_tls_files(const TlsOptions& options);

// Of a certificate in PEM form. One that cannot be read has expired.
std::chrono::system_clock::time_point expiry_of_certificate(std::string_view pem);

// Both read the files again every second. A Unix socket is guarded by its file's mode, and has no TLS.
// They throw std::runtime_error as above, or if keys would leave the machine in plaintext.
std::shared_ptr<grpc::ServerCredentials> server_credentials(const Address& address,
                                                            const TlsOptions& options);
std::shared_ptr<grpc::ChannelCredentials> client_credentials(const Address& address,
                                                             const TlsOptions& options);

}  // namespace warpside
