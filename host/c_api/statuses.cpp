#include "host/c_api/statuses.h"

#include <cstdio>

namespace warpside::c_api {

warpside_code code_of(Code code) {
  switch (code) {
    case Code::kOk:
      return WARPSIDE_OK;
    case Code::kWrongLength:
      return WARPSIDE_WRONG_LENGTH;
    case Code::kOutsideKeySpace:
      return WARPSIDE_OUTSIDE_KEY_SPACE;
    case Code::kNonCanonicalCurve:
      return WARPSIDE_NON_CANONICAL_CURVE;
    case Code::kSingularCurve:
      return WARPSIDE_SINGULAR_CURVE;
    case Code::kOrdinaryCurve:
      return WARPSIDE_ORDINARY_CURVE;
    case Code::kCurveOnSurface:
      return WARPSIDE_CURVE_ON_SURFACE;
    case Code::kBaseCurveAsPeer:
      return WARPSIDE_BASE_CURVE_AS_PEER;
    case Code::kNonCanonicalElement:
      return WARPSIDE_NON_CANONICAL_ELEMENT;
    case Code::kWrongOrder:
      return WARPSIDE_WRONG_ORDER;
    case Code::kDependentBasis:
      return WARPSIDE_DEPENDENT_BASIS;
    case Code::kCorruptBasis:
      return WARPSIDE_CORRUPT_BASIS;
    case Code::kZeroPrivateKey:
      return WARPSIDE_ZERO_PRIVATE_KEY;
    case Code::kRandomFailure:
      return WARPSIDE_RANDOM_FAILURE;
    case Code::kDeviceFailure:
      return WARPSIDE_DEVICE_FAILURE;
    case Code::kOutOfRounds:
      return WARPSIDE_OUT_OF_ROUNDS;
    case Code::kUnknownSet:
      return WARPSIDE_UNKNOWN_SET;
    case Code::kBadRequest:
      return WARPSIDE_BAD_REQUEST;
    case Code::kTooLarge:
      return WARPSIDE_TOO_LARGE;
    case Code::kDeadlineExceeded:
      return WARPSIDE_DEADLINE_EXCEEDED;
    case Code::kCancelled:
      return WARPSIDE_CANCELLED;
    case Code::kQueueFull:
    case Code::kOverloaded:
      return WARPSIDE_OVERLOADED;
    case Code::kUnavailable:
    case Code::kKeyRefused:  // Only a server gives these two.
    case Code::kCertificateExpired:
      break;
  }
  return WARPSIDE_UNAVAILABLE;
}

void write_status(warpside_code code, const char* message, warpside_status* to) noexcept {
  if (to == nullptr) return;
  to->code = code;
  std::snprintf(to->message, sizeof to->message, "%s", message);
}

}  // namespace warpside::c_api
