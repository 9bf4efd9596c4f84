// Who a caller is: the names in its certificate, as dns:NAME, uri:URI and cn:NAME, or else `anonymous`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace grpc {
class ServerContextBase;
}

namespace warpside {

// The form in which identities are compared. Throws std::runtime_error, which does not quote the text.
std::string parse_identity(std::string_view text);

struct Caller {
  std::vector<std::string> identities;
  // Callers with one name share a turn in the queue. Each anonymous connection has its own.
  std::string name;

  static Caller of(grpc::ServerContextBase& context);
};

}  // namespace warpside
