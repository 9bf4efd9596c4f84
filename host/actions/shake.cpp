#include "host/actions/shake.h"

#include <openssl/evp.h>

#include <memory>

namespace warpside {

bool shake256_in_place(std::span<uint8_t> bytes) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return hash != nullptr && EVP_DigestInit_ex(hash.get(), EVP_shake256(), nullptr) == 1 &&
         EVP_DigestUpdate(hash.get(), bytes.data(), bytes.size()) == 1 &&
         EVP_DigestFinalXOF(hash.get(), bytes.data(), bytes.size()) == 1;
}

}  // namespace warpside
