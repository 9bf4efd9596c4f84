#include "host/scheduler/fair_queue.h"

#include <algorithm>
#include <tuple>

namespace warpside {
namespace {

// A call without a deadline would otherwise wait for ever behind a stream of calls with one.
constexpr std::chrono::seconds kLongestYield{60};

double queued_cost(const Call& call) {
  return static_cast<double>(call.current().waiting) * call.current().cost_of_item;
}

}  // namespace

bool FairQueue::IsDueBefore::operator()(const Call& a, const Call& b) const {
  const auto place = [](const Call& call) {
    return std::tuple(std::min(call.request().deadline, call.since + kLongestYield), call.number);
  };
  return place(a) < place(b);
}

double FairQueue::cost() const {
  double sum = 0;
  for (const Client& client : clients_) sum += client.cost;
  return sum;
}

Time FairQueue::earliest_arrival() const {
  Time earliest = Time::max();
  for (const Client& client : clients_) earliest = std::min(earliest, (*client.calls.begin())->since);
  return earliest;
}

double FairQueue::cost_ahead_of(const Call& call) const {
  const std::string& name = call.request().client;
  double own = 0;
  for (const Client& client : clients_) {
    if (client.name != name) continue;
    own = client.cost;
    for (auto later = client.calls.rbegin(); later != client.calls.rend() && IsDueBefore()(call, **later);
         ++later)
      own -= queued_cost(**later);
  }
  double others = 0;
  for (const Client& client : clients_) {
    if (client.name != name) others += std::min(client.cost, own + queued_cost(call));
  }
  return own + others;
}

std::list<FairQueue::Client>::iterator FairQueue::client_of(const Call& call) {
  const std::string& name = call.request().client;
  const auto found = std::ranges::find(clients_, name, &Client::name);
  return found != clients_.end() ? found : clients_.insert(clients_.end(), {name});
}

void FairQueue::add(const std::shared_ptr<Call>& call) {
  Client& client = *client_of(*call);
  client.calls.insert(call);
  client.cost += queued_cost(*call);
  jobs_ += call->current().waiting;
  call->is_queued = true;
}

void FairQueue::remove(const std::shared_ptr<Call>& call) {
  const auto client = client_of(*call);
  client->calls.erase(call);
  client->cost -= queued_cost(*call);
  jobs_ -= call->current().waiting;
  call->is_queued = false;
  if (client->calls.empty()) clients_.erase(client);
}

CallPart FairQueue::take(Client& client, const std::shared_ptr<Call>& call, size_t count) {
  TaskState& task = call->current();
  CallPart part{task.take(count), call};
  call->parts_out++;
  call->is_queued = task.waiting > 0;
  client.cost -= static_cast<double>(part.count) * task.cost_of_item;
  jobs_ -= part.count;
  return part;
}

std::vector<CallPart> FairQueue::cut(size_t skip, size_t count, const Limit& largest_batch) {
  std::vector<CallPart> parts;
  size_t taken = 0;
  // The second pass hands out what clients with few jobs left of their equal shares.
  for (const bool shares : {true, false}) {
    const size_t clients = clients_.size();
    for (size_t turn = 0; turn < clients && taken < count; turn++) {
      Client& client = clients_.front();
      const size_t end = shares ? taken + std::max<size_t>(1, (count - taken) / (clients - turn)) : count;
      size_t to_skip = skip / clients;
      for (auto next = client.calls.begin(); next != client.calls.end() && taken < std::min(end, count);) {
        const std::shared_ptr<Call> call = *next;
        const size_t skipped = std::min(to_skip, call->current().waiting);
        to_skip -= skipped;
        const size_t limit = skipped < call->current().waiting ? largest_batch(call) : 0;
        if (limit > taken) {
          count = std::min(count, limit);
          parts.push_back(
              take(client, call, std::min(call->current().waiting - skipped, std::min(end, count) - taken)));
          taken += parts.back().count;
        }
        next = call->is_queued ? std::next(next) : client.calls.erase(next);
      }
      if (client.calls.empty()) {
        clients_.pop_front();
      } else {
        clients_.splice(clients_.end(), clients_, clients_.begin());
      }
    }
  }
  return parts;
}

}  // namespace warpside
