#include "tests/support/vectors.h"

#include <sodium.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace warpside::testing {

Bytes from_hex(const std::string& hex) {
  Bytes bytes(hex.size() / 2);
  if (!hex.empty())
    sodium_hex2bin(bytes.data(), bytes.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr);
  return bytes;
}

SecretBytes secret_from_hex(const std::string& hex) {
  const Bytes bytes = from_hex(hex);
  return {bytes.begin(), bytes.end()};
}

Bytes as_public(const SecretBytes& bytes) { return {bytes.begin(), bytes.end()}; }

std::vector<Case> cases(const std::string& set, const std::string& list) {
  // Beside the program's folder, both in a build and in a bundle.
  static const auto file = nlohmann::json::parse(
      std::ifstream(std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../share/vectors.json"));
  std::vector<Case> found;
  for (const auto& entry : file.at(set).at(list)) {
    found.push_back({entry.at("note"), secret_from_hex(entry.value("private", "")),
                     secret_from_hex(entry.value("public", "")), from_hex(entry.value("peer", "")),
                     secret_from_hex(entry.value("shared", ""))});
  }
  return found;
}

std::vector<Case> circl_cases() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable.
  const char* path = std::getenv("WARPSIDE_CIRCL_VECTORS");
  std::vector<Case> found;
  if (path == nullptr || !std::filesystem::exists(path)) return found;
  const auto file = nlohmann::json::parse(std::ifstream(path));
  for (const auto& entry : file.at("Vectors")) {
    found.push_back({entry.at("status"), secret_from_hex(entry.at("Pr1")), secret_from_hex(entry.at("Pk1")),
                     from_hex(entry.at("Pk2")), secret_from_hex(entry.at("Ss"))});
  }
  return found;
}

Request derive_request(const std::string& set, const std::vector<Case>& cases) {
  Request request{.set = set, .operation = Operation::kDerive};
  for (const Case& entry : cases) {
    request.secrets.push_back(entry.private_key);
    request.curves.push_back(entry.peer);
  }
  return request;
}

}  // namespace warpside::testing
