#include "cli/pem.h"

#include <sodium.h>

#include <array>
#include <optional>
#include <stdexcept>
#include <string>

#include "service/text.h"

namespace warpside::cli {
namespace {

// A type of key, with the bytes of its classical part that come before ours and after them.
struct Scheme {
  std::string_view name;
  std::string_view set;
  size_t before = 0;
  size_t after = 0;
};

constexpr size_t kX25519 = 32;
constexpr size_t kX448 = 56;

// From hpqc's nike/hybrid/ctidh.go and nobs_csidh.go, where a name does not tell the order. The KEMs of
// kem/schemes/schemes.go agree with the schemes of the same names.
constexpr std::array<Scheme, 12> kSchemes{{
    {"ctidh511", "ctidh-511"},
    {"ctidh512", "ctidh-512"},
    {"ctidh1024", "ctidh-1024"},
    {"ctidh2048", "ctidh-2048"},
    {"csidh-512-nobs", "csidh-512"},
    {"ctidh511-x25519", "ctidh-511", 0, kX25519},
    {"ctidh512-x25519", "ctidh-512", 0, kX25519},
    {"ctidh512-x448", "ctidh-512", kX448, 0},
    {"ctidh1024-x25519", "ctidh-1024", kX25519, 0},
    {"ctidh1024-x448", "ctidh-1024", 0, kX448},
    {"ctidh2048-x448", "ctidh-2048", 0, kX448},
    {"nobs_csidh-x25519", "csidh-512", kX25519, 0},
}};

struct Block {
  std::string type;  // in lower case
  std::string_view body;
};

// Removes and returns what comes before the mark, and removes the mark. Every mark starts with a hyphen,
// which is not in base64, so the search takes the same time for every key.
std::optional<std::string_view> take_until(std::string_view& text, std::string_view mark) {
  const size_t place = text.find(mark);
  if (place == std::string_view::npos) return std::nullopt;
  const std::string_view taken = text.substr(0, place);
  text.remove_prefix(place + mark.size());
  return taken;
}

// The rest of a BEGIN or an END line.
std::string take_type(std::string_view& text) {
  const auto type = take_until(text, "-----");
  if (!type || type->find_first_of("\r\n") != std::string_view::npos)
    throw std::runtime_error("a BEGIN or END line of the PEM file lacks its five closing hyphens");
  return lower_case(*type);
}

// Text between blocks is allowed (RFC 7468, section 2).
Block only_private_block(std::string_view text) {
  if (text.find(kPemBegin) == std::string_view::npos)
    throw std::runtime_error("the input is not PEM: it has no BEGIN line");
  std::optional<Block> found;
  bool has_public_key = false;
  while (take_until(text, kPemBegin)) {
    const std::string type = take_type(text);
    const auto body = take_until(text, "-----END ");
    if (!body) throw std::runtime_error("the PEM file is cut short: it has no END line");
    if (take_type(text) != type)
      throw std::runtime_error("the PEM file's BEGIN and END lines differ in type");
    has_public_key = has_public_key || type.ends_with("public key");
    if (!type.ends_with("private key")) continue;
    if (found) throw std::runtime_error("the PEM file holds more than one private key");
    found = {type, *body};
  }
  if (found) return *found;
  throw std::runtime_error(has_public_key ? "the PEM file holds a public key, and no private one"
                                          : "the PEM file holds no private key");
}

const Scheme& scheme_of(const Block& block) {
  std::string names;
  for (const Scheme& scheme : kSchemes) {
    if (block.type == std::string(scheme.name) + " private key") return scheme;
    names.append(" ").append(scheme.name);
  }
  throw std::runtime_error("the PEM file's key is of another type than these of hpqc:" + names);
}

}  // namespace

SecretBytes decode_base64(std::string_view text) {
  SecretBytes bytes(text.size() + 1);
  size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), " \t\r\n", &size, nullptr,
                        sodium_base64_VARIANT_ORIGINAL) != 0)
    throw std::runtime_error("the key is not standard base64, with + and / and its padding");
  bytes.resize(size);
  return bytes;
}

SecretBytes private_key_from_pem(std::string_view text, const SetInfo& set) {
  const Block block = only_private_block(text);
  const Scheme& scheme = scheme_of(block);
  if (scheme.set != set.name)
    throw std::runtime_error("the PEM file's key is of " + std::string(scheme.set) + ", not of " + set.name);
  const SecretBytes bytes = decode_base64(block.body);
  if (const size_t size = scheme.before + set.private_key_bytes + scheme.after; bytes.size() != size) {
    throw std::runtime_error("the PEM file's key has " + std::to_string(bytes.size()) +
                             " bytes, and its type needs " + std::to_string(size));
  }
  return {bytes.data() + scheme.before, bytes.data() + scheme.before + set.private_key_bytes};
}

}  // namespace warpside::cli
