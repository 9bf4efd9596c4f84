#pragma once

#include <string>

namespace warpside {

// A loopback address. There is no TLS, so keys must not travel to any other.
struct LoopbackAddress {
  std::string host;  // numeric, with brackets if it is IPv6
  int port;

  // Takes HOST:PORT, where HOST is localhost, 127.x.y.z or [::1]. Throws std::runtime_error otherwise.
  static LoopbackAddress parse(const std::string& text);

  [[nodiscard]] std::string text() const { return host + ":" + std::to_string(port); }
};

}  // namespace warpside
