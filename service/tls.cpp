#include "service/tls.h"

#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <ctime>
#include <stdexcept>

#include "service/files.h"

namespace warpside {
namespace {

namespace tls = grpc::experimental;

constexpr unsigned kSecondsBetweenReads = 1;

// The first object of its kind in the text, or null.
template <class T>
auto parse_pem(std::string_view text, T* (*read)(BIO*, T**, pem_password_cb*, void*), void (*free)(T*)) {
  const std::unique_ptr<BIO, void (*)(BIO*)> input(
      BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all);
  const auto no_password = [](char* /*buffer*/, int /*size*/, int /*writes*/, void* /*data*/) { return -1; };
  std::unique_ptr<T, void (*)(T*)> object(input ? read(input.get(), nullptr, no_password, nullptr) : nullptr,
                                          free);
  ERR_clear_error();
  return object;
}

template <class T>
auto read_pem(const std::string& path, const std::string& kind,
              T* (*read)(BIO*, T**, pem_password_cb*, void*), void (*free)(T*)) {
  auto object = parse_pem(view_of(read_file(path, 4 << 20, Readers::kAnyone)), read, free);
  if (object == nullptr) throw std::runtime_error(path + " holds no " + kind + " in PEM form");
  return object;
}

// A certificate that is never to expire ends in 9999, which is far past the end of the clock.
std::chrono::system_clock::time_point expiry_of(const X509& certificate) {
  using Clock = std::chrono::system_clock;
  std::tm expiry{};
  if (ASN1_TIME_to_tm(X509_get0_notAfter(&certificate), &expiry) != 1) return {};
  return Clock::from_time_t(
      std::clamp<time_t>(timegm(&expiry), 0, Clock::to_time_t(Clock::time_point::max())));
}

// Null for plaintext.
std::shared_ptr<tls::FileWatcherCertificateProvider> watch_files(const Address& address,
                                                                 const TlsOptions& options) {
  if (options.is_set()) check_tls_files(options);
  if (options.is_set() && !address.is_unix()) {
    return std::make_shared<tls::FileWatcherCertificateProvider>(options.key, options.certificate,
                                                                 options.authority, kSecondsBetweenReads);
  }
  if (address.is_local() || options.insecure) return nullptr;
  throw std::runtime_error(
      "'" + address.text() +
      "' is not a loopback address, and calls carry secrets: give --tls-cert, --tls-key and "
      "--tls-ca, or else --insecure-no-tls");
}

}  // namespace

std::chrono::system_clock::time_point check_tls_files(const TlsOptions& options) {
  if (options.certificate.empty() || options.key.empty() || options.authority.empty())
    throw std::runtime_error("mutual TLS needs all of --tls-cert, --tls-key and --tls-ca");
  if (options.insecure) throw std::runtime_error("--insecure-no-tls cannot be given with TLS files");
  const auto certificate = read_pem(options.certificate, "certificate", PEM_read_bio_X509, X509_free);
  const auto key = read_pem(options.key, "unencrypted private key", PEM_read_bio_PrivateKey, EVP_PKEY_free);
  read_pem(options.authority, "certificate", PEM_read_bio_X509, X509_free);
  const bool matches = X509_check_private_key(certificate.get(), key.get()) == 1;
  ERR_clear_error();
  if (!matches) throw std::runtime_error(options.key + " is not the key of " + options.certificate);
  const auto end = expiry_of(*certificate);
  if (end < std::chrono::system_clock::now()) throw std::runtime_error(options.certificate + " has expired");
  return end;
}

std::chrono::system_clock::time_point expiry_of_certificate(std::string_view pem) {
  const auto certificate = parse_pem(pem, PEM_read_bio_X509, X509_free);
  return certificate != nullptr ? expiry_of(*certificate) : std::chrono::system_clock::time_point();
}

std::shared_ptr<grpc::ServerCredentials> server_credentials(const Address& address,
                                                            const TlsOptions& options) {
  const auto files = watch_files(address, options);
  if (files == nullptr) return grpc::InsecureServerCredentials();
  tls::TlsServerCredentialsOptions settings(files);
  settings.watch_identity_key_cert_pairs();
  settings.watch_root_certs();
  settings.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  return tls::TlsServerCredentials(settings);
}

std::shared_ptr<grpc::ChannelCredentials> client_credentials(const Address& address,
                                                             const TlsOptions& options) {
  const auto files = watch_files(address, options);
  if (files == nullptr) return grpc::InsecureChannelCredentials();
  tls::TlsChannelCredentialsOptions settings;  // It checks the server's chain and name by default.
  settings.set_certificate_provider(files);
  settings.watch_identity_key_cert_pairs();
  settings.watch_root_certs();
  return tls::TlsCredentials(settings);
}

}  // namespace warpside
