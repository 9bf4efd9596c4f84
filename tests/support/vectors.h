// The known answers of tests/data/vectors.json, which an independent implementation computed.
#pragma once

#include <string>
#include <vector>

#include "warpside/request.h"

namespace warpside::testing {

Bytes from_hex(const std::string& hex);
SecretBytes secret_from_hex(const std::string& hex);
Bytes as_public(const SecretBytes& bytes);

// Each has the fields that its list in the file has.
struct Case {
  std::string note;
  SecretBytes private_key;
  SecretBytes public_key;
  Bytes peer;
  SecretBytes shared;
};

// `list` is exchanges, valid_public, invalid_public or invalid_private.
std::vector<Case> cases(const std::string& set, const std::string& list);

// CIRCL's cases, whose note is their status. Empty unless WARPSIDE_CIRCL_VECTORS names their file.
std::vector<Case> circl_cases();

Request derive_request(const std::string& set, const std::vector<Case>& cases);

}  // namespace warpside::testing
