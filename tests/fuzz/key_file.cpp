// Any text is refused without being quoted, or else survives being written and read again.
#include "service/key_file.h"

#include <cstdlib>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using warpside::KeyFile;
  const std::string text(data, data + size);
  KeyFile file;
  try {
    file = KeyFile::parse(text);
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).find("f1f1") != std::string_view::npos) std::abort();
    return 0;
  }
  if (!KeyFile::parse(warpside::view_of(warpside::without_allowed(text, file.allowed))).allowed.empty())
    std::abort();
  // No command writes a name that has a comment in it.
  std::erase_if(file.allowed,
                [](const std::string& identity) { return identity.find('#') != std::string::npos; });
  const warpside::SecretText written = file.text();
  const KeyFile again = KeyFile::parse({written.data(), written.size()});
  if (again.set != file.set || again.private_key != file.private_key || again.allowed != file.allowed ||
      again.is_hashed_only != file.is_hashed_only)
    std::abort();
  return 0;
}
