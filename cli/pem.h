// The PEM files of hpqc, Katzenpost's cryptography library.
#pragma once

#include <string_view>

#include "warpside/bytes.h"
#include "warpside/sets.h"

namespace warpside::cli {

inline constexpr std::string_view kPemBegin = "-----BEGIN ";

// Skips spaces and line ends, and takes constant time. Throws std::runtime_error.
SecretBytes decode_base64(std::string_view text);

// The file's one private key, which must be of this set. Of a hybrid key, only that part. Throws
// std::runtime_error, which quotes nothing of the file.
SecretBytes private_key_from_pem(std::string_view text, const SetInfo& set);

}  // namespace warpside::cli
