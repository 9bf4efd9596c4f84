// Files that hold secrets. Nothing passes through a buffer that is not wiped. Each function throws
// std::runtime_error, with the path and the cause.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "service/text.h"

namespace warpside {

// To the end of the input, which may have `limit` bytes at most. `name` is for errors.
SecretText read_all(int descriptor, const std::string& name, size_t limit, WipingAllocator<char> memory = {});
void write_all(int descriptor, const std::string& name, std::string_view text);

// Refuses a file that every user may read or write.
void require_private(int descriptor, const std::string& name);
// If it is a regular file, closes it to all but its owner.
void make_private(int descriptor, const std::string& name);

enum class Readers : uint8_t { kAnyone, kOwnerAndGroup };

// Refuses anything but a regular file, and one that more than these may read or write.
SecretText read_file(const std::string& path, size_t limit, Readers readers,
                     WipingAllocator<char> memory = {});

// With mode 0600. The file appears whole or not at all, and never replaces another.
void create_secret_file(const std::string& path, const SecretText& text);

// Replaces a private file, or the target of a link, by edit(its text) in one step. It keeps its owner, its
// group and its permissions. Edits in one folder wait for one another.
void edit_secret_file(const std::string& path, size_t limit,
                      const std::function<SecretText(std::string_view)>& edit);

}  // namespace warpside
