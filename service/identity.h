// Who a caller is: the names in its certificate, as dns:NAME, uri:URI and cn:NAME, or else `anonymous`.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace warpside {

inline constexpr std::string_view kAnonymous = "anonymous";

// The form in which identities are compared.
std::string normal_identity(const std::string& identity);
// The same, after checking it. Throws std::runtime_error, which does not quote the text.
std::string parse_identity(std::string_view text);

struct Caller {
  std::vector<std::string> identities{};
  // Callers with one name share a turn in the queue. Each anonymous connection has its own.
  std::string name{};
  std::string peer{};  // its address
  std::chrono::system_clock::time_point expiry = std::chrono::system_clock::time_point::max();
};

}  // namespace warpside
