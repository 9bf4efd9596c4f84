// The ways in which other programs write a curve in hex, whatever the set.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/session.h"
#include "warpside/convert.h"

namespace warpside::cli {

struct CurveForm {
  std::string_view name;         // for `convert`
  std::string_view description;  // for errors
  bool is_plain;                 // A itself, and not A * 2^(8 * bytes) mod p
  bool is_big_endian;
};

inline constexpr std::array<CurveForm, 4> kCurveForms{{
    {"little-endian", "a plain little-endian integer", true, false},
    {"big-endian", "a plain big-endian integer", true, true},
    {"montgomery", "a little-endian integer in Montgomery form", false, false},
    {"reversed", "a big-endian integer in Montgomery form", false, true},
}};
inline constexpr const CurveForm& kPlainInteger = kCurveForms[0];

const CurveForm& form_of(const SetInfo& set);

// Takes constant time, and does not validate the curve.
class CurveConverter {
 public:
  // Of the curves over the set's prime.
  explicit CurveConverter(const SetInfo& set);

  [[nodiscard]] Converted convert(std::span<const uint8_t> curve, const CurveForm& from,
                                  const CurveForm& to) const;

 private:
  std::string set_;
  std::string montgomery_set_;  // on the same prime, through which the library converts that form
};

// Where a curve was refused and is valid in another form, adds that to the message of its result. Each
// refused curve costs up to three validations, and the others nothing.
void explain_refused_curves(Session& session, const Request& request, std::vector<Result>& results);

}  // namespace warpside::cli
