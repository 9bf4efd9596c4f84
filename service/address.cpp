#include "service/address.h"

#include <arpa/inet.h>

#include <charconv>
#include <cstdint>
#include <stdexcept>

namespace warpside {

LoopbackAddress LoopbackAddress::parse(const std::string& text) {
  const size_t colon = text.rfind(':');
  const char* const end = text.data() + text.size();
  uint16_t port = 0;
  const auto parsed = std::from_chars(colon == std::string::npos ? end : &text[colon + 1], end, port);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    throw std::runtime_error("'" + text + "' is not HOST:PORT, with a port up to 65535");
  }
  // No name is ever resolved: a resolver could answer with anything.
  const std::string host = text.starts_with("localhost:") && colon == 9 ? "127.0.0.1" : text.substr(0, colon);
  in_addr ipv4{};
  const bool is_ipv4_loopback =
      inet_pton(AF_INET, host.c_str(), &ipv4) == 1 && ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET;
  if (!is_ipv4_loopback && host != "[::1]") {
    throw std::runtime_error("'" + text +
                             "' is not a loopback address; calls carry keys without TLS, so the host " +
                             "must be localhost, 127.x.y.z or [::1]");
  }
  return {host, port};
}

}  // namespace warpside
