// Shares time equally: whoever has had the least goes next, or the newest of those.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "host/scheduler/call.h"

namespace warpside {

template <class Name>
class Turns {
 public:
  // A newcomer starts level with whoever is next, but not behind the last one to leave. Otherwise a run of
  // brief ones would win every turn.
  void add(Name name) {
    const Seconds start = members_.empty() ? Seconds{} : std::max(least()->served, last_to_leave_);
    if (members_.empty()) last_to_leave_ = {};
    members_.insert(members_.begin(), {std::move(name), start});
  }

  // These require a member of that name.
  void charge(const Name& name, Seconds time) { find(name)->served += time; }
  void remove(const Name& name) {
    last_to_leave_ = find(name)->served;
    members_.erase(find(name));
  }

  [[nodiscard]] bool is_empty() const { return members_.empty(); }
  // Requires a member.
  [[nodiscard]] const Name& next() const { return least()->name; }

 private:
  struct Member {
    Name name;
    Seconds served;
  };

  auto find(const Name& name) { return std::ranges::find(members_, name, &Member::name); }
  [[nodiscard]] auto least() const { return std::ranges::min_element(members_, {}, &Member::served); }

  std::vector<Member> members_;  // newest first
  Seconds last_to_leave_{};
};

}  // namespace warpside
