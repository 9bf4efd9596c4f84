#include "cli/curve_forms.h"

#include <algorithm>
#include <map>

namespace warpside::cli {
namespace {

bool may_be_another_form(const Status& status) {
  return status.code == Code::kNonCanonicalCurve || status.code == Code::kOrdinaryCurve ||
         status.code == Code::kSingularCurve;
}

std::string advice_on(const CurveForm& form, const std::string& set) {
  return "; it is valid as " + std::string(form.description) + ", which `warpside convert --params " + set +
         " --kind curve --from " + std::string(form.name) + "` reads";
}

}  // namespace

const CurveForm& form_of(const SetInfo& set) { return set.has_plain_curves ? kPlainInteger : kCurveForms[2]; }

CurveConverter::CurveConverter(const SetInfo& set) : set_(set.name) {
  for (const SetInfo& other : list_sets()) {
    if (other.p == set.p && !other.has_plain_curves) montgomery_set_ = other.name;
  }
}

Converted CurveConverter::convert(std::span<const uint8_t> curve, const CurveForm& from,
                                  const CurveForm& to) const {
  if (montgomery_set_.empty() && !(from.is_plain && to.is_plain))
    return {{Code::kBadRequest, "no set on the prime of " + set_ + " has curves in Montgomery form"}};
  Converted value{{}, {curve.begin(), curve.end()}};
  if (from.is_big_endian) std::reverse(value.bytes.begin(), value.bytes.end());
  if (!from.is_plain) value = curve_to_integer(montgomery_set_, value.bytes);
  if (!value.status.ok()) return value;
  if (!to.is_plain) {
    value = curve_from_integer(montgomery_set_, value.bytes);
  } else if (from.is_plain) {
    value.status = curve_from_integer(set_, value.bytes).status;  // It checks the length and the range.
  }
  if (to.is_big_endian) std::reverse(value.bytes.begin(), value.bytes.end());
  return value;
}

void explain_refused_curves(Session& session, const Request& request, std::vector<Result>& results) {
  if (is_about_chains(request.operation) || request.curves.empty()) return;
  // By the curve's place in the request, since one may serve every item.
  std::map<size_t, std::string> advice;
  for (size_t item = 0; item < results.size(); item++) {
    if (may_be_another_form(results[item].status)) advice.try_emplace(item % request.curves.size());
  }
  if (advice.empty()) return;

  const SetInfo& set = named_set(session.sets, request.set);
  const CurveConverter converter(set);
  for (const CurveForm& form : kCurveForms) {
    if (&form == &form_of(set)) continue;
    Request trial{.set = set.name, .operation = Operation::kValidate};
    std::vector<size_t> places;
    for (const auto& [place, found] : advice) {
      const Converted curve = converter.convert(request.curves[place], form, form_of(set));
      if (!found.empty() || !curve.status.ok()) continue;
      trial.curves.emplace_back(curve.bytes.begin(), curve.bytes.end());
      places.push_back(place);
    }
    if (places.empty()) continue;
    // If this call fails it has no results, and the errors stay as they are.
    const Response verdicts = session.run(trial);
    for (size_t i = 0; i < verdicts.results.size(); i++) {
      if (verdicts.results[i].status.ok()) advice[places[i]] = advice_on(form, set.name);
    }
  }
  for (size_t item = 0; item < results.size(); item++) {
    Status& status = results[item].status;
    if (may_be_another_form(status)) status.message += advice[item % request.curves.size()];
  }
}

}  // namespace warpside::cli
