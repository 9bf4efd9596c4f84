// Why an item or a call failed.
#pragma once

#include <cstdint>
#include <string>

namespace warpside {

enum class Code : uint8_t {
  kOk,

  // An item's input is at fault. The other items of its call are not affected.
  kWrongLength,
  kOutsideKeySpace,
  kNonCanonicalCurve,
  kSingularCurve,
  kOrdinaryCurve,
  kBaseCurveAsPeer,

  // An item could not be computed, and may be tried again.
  kRandomFailure,
  kDeviceFailure,
  kOutOfRounds,

  // A whole call failed, and has no results.
  kUnknownSet,
  kBadRequest,
  kTooLarge,
  kQueueFull,
  kDeadlineExceeded,
  kCancelled,
  kUnavailable,
  kOverloaded,
  kKeyRefused,

  // The input of one chain is at fault.
  kNonCanonicalElement,
  kWrongOrder,
  kDependentBasis,
  kCorruptBasis,

  kZeroPrivateKey,      // of one item, whose input is at fault
  kCertificateExpired,  // of a whole call to a server
  kCurveOnSurface,      // of one item, whose input is at fault
};

struct Status {
  Code code = Code::kOk;
  // For people. It never depends on a secret, beyond whether the secret was well formed.
  std::string message;

  [[nodiscard]] bool ok() const { return code == Code::kOk; }
  // Whether one item's input is at fault, so that the item would fail again.
  [[nodiscard]] bool blames_input() const {
    switch (code) {
      case Code::kWrongLength:
      case Code::kOutsideKeySpace:
      case Code::kNonCanonicalCurve:
      case Code::kSingularCurve:
      case Code::kOrdinaryCurve:
      case Code::kCurveOnSurface:
      case Code::kBaseCurveAsPeer:
      case Code::kZeroPrivateKey:
      case Code::kNonCanonicalElement:
      case Code::kWrongOrder:
      case Code::kDependentBasis:
      case Code::kCorruptBasis:
        return true;
      case Code::kOk:
      case Code::kRandomFailure:
      case Code::kDeviceFailure:
      case Code::kOutOfRounds:
      case Code::kUnknownSet:
      case Code::kBadRequest:
      case Code::kTooLarge:
      case Code::kQueueFull:
      case Code::kDeadlineExceeded:
      case Code::kCancelled:
      case Code::kUnavailable:
      case Code::kOverloaded:
      case Code::kKeyRefused:
      case Code::kCertificateExpired:
        break;
    }
    return false;
  }
};

}  // namespace warpside
