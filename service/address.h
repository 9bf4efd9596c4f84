#pragma once

#include <string>

namespace warpside {

// HOST:PORT, or unix:PATH.
struct Address {
  std::string host{};  // a name or a number, with brackets if it is IPv6
  int port = 0;
  std::string path{};

  // Throws std::runtime_error.
  static Address parse(const std::string& text);

  [[nodiscard]] bool is_unix() const { return !path.empty(); }
  // Whether what is sent there cannot leave this machine. Of names, only localhost counts.
  [[nodiscard]] bool is_local() const;
  // With localhost as a number, since a resolver could answer with anything.
  [[nodiscard]] std::string text() const;
};

}  // namespace warpside
