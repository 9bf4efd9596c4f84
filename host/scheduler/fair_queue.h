// The waiting calls of one kind. Clients take turns, and each client's calls go by deadline.
#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "host/scheduler/call.h"

namespace warpside {

class FairQueue {
 public:
  explicit FairQueue(Kind kind) : kind_(kind) {}

  [[nodiscard]] const Kind& kind() const { return kind_; }
  [[nodiscard]] size_t jobs() const { return jobs_; }
  [[nodiscard]] double cost() const;
  // These require a waiting call.
  [[nodiscard]] Time earliest_arrival() const;
  [[nodiscard]] std::shared_ptr<Call> any_call() const { return *clients_.front().calls.begin(); }

  // The cost of the jobs that would start before the last of this call's, if it joined now.
  [[nodiscard]] double cost_ahead_of(const Call& call) const;

  void add(const std::shared_ptr<Call>& call);
  void remove(const std::shared_ptr<Call>& call);

  // Takes up to `count` jobs, and leaves the first `skip` to others. largest_batch(call) is the most
  // jobs that the call may be among.
  using Limit = std::function<size_t(const std::shared_ptr<Call>&)>;
  std::vector<CallPart> cut(size_t skip, size_t count, const Limit& largest_batch);

 private:
  struct IsDueBefore {
    bool operator()(const Call& a, const Call& b) const;
    bool operator()(const std::shared_ptr<Call>& a, const std::shared_ptr<Call>& b) const {
      return (*this)(*a, *b);
    }
  };

  struct Client {
    std::string name;
    std::set<std::shared_ptr<Call>, IsDueBefore> calls{};
    double cost = 0;
  };

  std::list<Client>::iterator client_of(const Call& call);
  CallPart take(Client& client, const std::shared_ptr<Call>& call, size_t count);

  Kind kind_;
  std::list<Client> clients_;  // least recently served first; none is empty
  size_t jobs_ = 0;
};

}  // namespace warpside
