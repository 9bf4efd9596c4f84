#include "service/identity.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "service/text.h"

namespace warpside {

// The prefix ignores case, and so does a DNS name.
std::string normal_identity(const std::string& identity) {
  const std::string lower = lower_case(identity);
  const size_t end = lower.starts_with("dns:") ? lower.size() : std::min(lower.find(':'), lower.size());
  return lower.substr(0, end) + identity.substr(end);
}

std::string parse_identity(std::string_view text) {
  std::string identity = normal_identity(std::string(text));
  const size_t colon = identity.find(':');
  const bool has_prefix =
      identity.starts_with("dns:") || identity.starts_with("uri:") || identity.starts_with("cn:");
  if (identity != kAnonymous && (!has_prefix || colon + 1 == identity.size()))
    throw std::runtime_error("an identity must be dns:NAME, uri:URI, cn:NAME or anonymous");
  if (identity.size() > 1024 ||
      std::ranges::any_of(identity, [](unsigned char c) { return std::iscntrl(c) != 0; }))
    throw std::runtime_error("an identity may have 1024 bytes at most, and no control characters");
  if (identity[colon + 1] == ' ' || identity.back() == ' ' ||
      (!identity.starts_with("cn:") && identity.find(' ') != std::string::npos))
    throw std::runtime_error(
        "an identity has spaces only within a common name; give each identity on its own");
  return identity;
}

}  // namespace warpside
