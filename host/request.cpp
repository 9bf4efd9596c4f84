#include "warpside/request.h"

#include <algorithm>
#include <string>
#include <utility>

namespace warpside {
namespace {

Status bad_request(std::string message) { return {Code::kBadRequest, std::move(message)}; }

Status check_lists(Operation operation, size_t secrets, size_t curves) {
  switch (operation) {
    case Operation::kGenerate:
      return secrets + curves == 0 ? Status{} : bad_request("key generation takes a count, and no keys");
    case Operation::kPublicKey:
      return curves == 0 ? Status{} : bad_request("deriving public keys takes no curves");
    case Operation::kValidate:
      return secrets == 0 ? Status{} : bad_request("validation takes no private keys");
    case Operation::kTwist:
      return secrets == 0 ? Status{} : bad_request("twisting takes no private keys");
    default:
      if (secrets == curves || std::min(secrets, curves) == 1) return {};
      if (curves == 0 && operation != Operation::kDerive) return {};
      return bad_request(std::to_string(secrets) + " keys or vectors do not pair with " +
                         std::to_string(curves) + " curves: give as many of each, or a single one of either");
  }
}

Status check_chains(const Request& request) {
  const bool walks = request.operation == Operation::kChain || request.operation == Operation::kDual;
  const bool decompresses = request.operation == Operation::kDecompress;
  const size_t items = request.items();
  if (items > kMaxChainsPerCall)
    return {Code::kTooLarge, "a call may have " + std::to_string(kMaxChainsPerCall) + " chains at most"};
  if (request.shake256 || !request.bounds.empty() || !request.held_key.empty())
    return bad_request("chains take no hashing, no bounds and no held key");
  if (!walks &&
      !(request.points.empty() && (decompresses ? request.secrets.empty() : request.curves.empty())))
    return bad_request("compression takes only scalars, and decompression only compressed bases");
  const auto pairs = [items](size_t size) { return size <= 1 || size == items; };
  if (!pairs(request.secrets.size()) || !pairs(request.curves.size()) || !pairs(request.points.size()) ||
      (items > 0 && !decompresses && request.secrets.empty()))
    return bad_request("the scalars, bases and points do not pair up: give as many of each, or a single one");
  return {};
}

size_t bytes_of(const Request& request) {
  size_t bytes = request.degree.size() + request.bounds.size();
  for (const auto& secret : request.secrets) bytes += secret.size();
  for (const auto& curve : request.curves) bytes += curve.size();
  for (const auto& points : request.points) bytes += points.size();
  return bytes;
}

}  // namespace

Status Request::check_form() const {
  if (bytes_of(*this) / kMaxBytesPerItem > items())
    return {Code::kTooLarge,
            "a call's values may have " + std::to_string(kMaxBytesPerItem) + " bytes for each item"};
  if (wide_exponents && operation != Operation::kAct && operation != Operation::kActPublicVartime)
    return bad_request("only raw actions take wide exponents");
  if (is_about_chains(operation)) return check_chains(*this);
  if (!degree.empty() || !points.empty() || split_prime)
    return bad_request("only chains take a degree or points");
  if (std::max({items(), secrets.size(), curves.size()}) > kMaxItemsPerCall) {
    return {Code::kTooLarge, "a call may have " + std::to_string(kMaxItemsPerCall) + " items at most"};
  }
  if (shake256 && operation != Operation::kDerive) return bad_request("only shared secrets are hashed");
  if (bounds.empty() == (operation == Operation::kAct)) {
    return bad_request("a constant-time raw action needs bounds, and no other operation takes them");
  }
  if (std::any_of(bounds.begin(), bounds.end(), [](uint32_t bound) { return bound > kMaxExponent; })) {
    return bad_request("a bound may be " + std::to_string(kMaxExponent) + " at most");
  }
  if (!held_key.empty() && (operation != Operation::kDerive || !secrets.empty()))
    return bad_request("a held key serves only to derive secrets, and in place of private keys");
  return held_key.empty() ? check_lists(operation, secrets.size(), curves.size()) : Status{};
}

size_t Request::items() const {
  if (is_about_chains(operation)) return std::max({secrets.size(), curves.size(), points.size()});
  if (operation == Operation::kGenerate) return count;
  if (operation == Operation::kValidate || operation == Operation::kTwist || !held_key.empty())
    return curves.size();
  const bool repeats_secret = secrets.size() == 1 && (operation == Operation::kDerive || !curves.empty());
  return repeats_secret ? curves.size() : secrets.size();
}

}  // namespace warpside
