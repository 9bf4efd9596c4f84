// Files that hold secrets. Nothing passes through a buffer that is not wiped. Each function throws
// std::runtime_error, with the path and the cause.
#pragma once

#include <cstddef>
#include <string>

#include "service/text.h"

namespace warpside {

// To the end of the input, which may have `limit` bytes at most. `name` is for complaints.
SecretText read_all(int descriptor, const std::string& name, size_t limit);
void write_all(int descriptor, const std::string& name, const SecretText& text);

enum class Readers : uint8_t { kAnyone, kOwnerAndGroup };

// Refuses anything but a regular file, and one that more than these may read or write.
SecretText read_file(const std::string& path, size_t limit, Readers readers);

// With mode 0600. The file appears whole or not at all, and never replaces another.
void create_secret_file(const std::string& path, const SecretText& text);

}  // namespace warpside
