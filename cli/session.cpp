#include "cli/session.h"

#include <algorithm>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <utility>

namespace warpside::cli {
namespace {

// Whoever gives a set's file along with a server expects the server to compute in that set.
void require_same_sets(const std::vector<SetInfo>& of_server) {
  const auto essentials = [](const SetInfo& set) {
    return std::tie(set.p, set.group_sizes, set.group_bounds, set.private_key_bytes, set.has_plain_curves);
  };
  for (const SetInfo& own : list_sets()) {
    const auto theirs = std::ranges::find(of_server, own.name, &SetInfo::name);
    if (own.is_loaded && theirs != of_server.end() && essentials(own) != essentials(*theirs))
      throw std::runtime_error("the server's set " + own.name +
                               " is not the one that --params-file describes");
  }
}

}  // namespace

Session::Session(const Target& target) {
  if (target.server.empty()) {
    auto engine = std::make_unique<Engine>(target.engine);
    info = [&own = *engine]() -> const EngineInfo& { return own.info(); };
    sets = list_sets();
    evaluator = std::move(engine);
  } else {
    auto client = connect(target);
    info = [&server = *client]() -> const EngineInfo& { return server.info(); };
    sets = client->sets();
    require_same_sets(sets);
    patience_ = target.patience;
    evaluator = std::move(client);
  }
}

bool Session::is_worth_retrying(Code code) {
  if (code != Code::kUnavailable) {
    unavailable_since_.reset();
    return code == Code::kQueueFull;
  }
  const auto now = std::chrono::steady_clock::now();
  if (!unavailable_since_) unavailable_since_ = now;
  last_unavailable_ = now;
  return now - *unavailable_since_ < patience_;
}

Response Session::retry_while_refused(const Request& request, Response first_response) {
  // After a long silence, a failure starts a new outage.
  if (std::chrono::steady_clock::now() - last_unavailable_ > patience_) unavailable_since_.reset();
  Response response = std::move(first_response);
  for (std::chrono::milliseconds pause(10); is_worth_retrying(response.status.code);) {
    std::this_thread::sleep_for(pause);
    pause = std::min(2 * pause, std::chrono::milliseconds(1000));
    response = evaluator->run(request);
  }
  return response;
}

const SetInfo& named_set(const std::vector<SetInfo>& sets, const std::string& name) {
  std::string names;
  for (const SetInfo& set : sets) {
    if (set.name == name) return set;
    names.append(" ").append(set.name);
  }
  throw std::runtime_error("unknown parameter set '" + name + "'; the sets are" + names);
}

void require(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message);
}

}  // namespace warpside::cli
