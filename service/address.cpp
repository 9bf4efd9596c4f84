#include "service/address.h"

#include <arpa/inet.h>
#include <sys/un.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <stdexcept>

namespace warpside {
namespace {

bool is_host(const std::string& host) {
  in6_addr ipv6{};
  if (host.starts_with('[') && host.ends_with(']'))
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &ipv6) == 1;
  return !host.empty() && std::ranges::all_of(host, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
  });
}

}  // namespace

Address Address::parse(const std::string& text) {
  if (text.starts_with("unix:")) {
    const std::string path = text.substr(text.starts_with("unix://") ? 7 : 5);
    // gRPC reads the path as part of a URI.
    if (path.empty() || path.size() >= sizeof(sockaddr_un::sun_path) ||
        path.find_first_of("%?#") != std::string::npos)
      throw std::runtime_error("the path of '" + text + "' must have 1 to 107 bytes, and none of % ? #");
    return {.path = path};
  }
  const size_t colon = text.rfind(':');
  const char* const end = text.data() + text.size();
  uint16_t port = 0;
  const auto parsed = std::from_chars(colon == std::string::npos ? end : &text[colon + 1], end, port);
  if (parsed.ec != std::errc() || parsed.ptr != end || !is_host(text.substr(0, colon)))
    throw std::runtime_error("'" + text + "' is neither unix:PATH nor HOST:PORT, with a port up to 65535");
  return {text.substr(0, colon), port};
}

bool Address::is_local() const {
  in_addr ipv4{};
  return is_unix() || host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ipv4) == 1 && ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET);
}

std::string Address::text() const {
  if (is_unix()) return "unix:" + path;
  return (host == "localhost" ? "127.0.0.1" : host) + ":" + std::to_string(port);
}

}  // namespace warpside
