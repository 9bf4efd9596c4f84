#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "service/remote.h"
#include "service/tls.h"
#include "warpside/engine.h"
#include "warpside/sets.h"

namespace warpside::cli {

// Where a command computes.
struct Target {
  std::string server;  // empty for this process
  EngineOptions engine{.defer_gpus = true};
  TlsOptions tls;
  std::string server_name;
  std::chrono::seconds patience{30};
};

// To the target's server. Throws std::runtime_error.
std::unique_ptr<Remote> connect(const Target& target);

// The target's evaluator: an engine in this process, or a client of its server.
class Session {
 public:
  // Throws std::runtime_error.
  explicit Session(const Target& target);

  // These send a request again while the server is busy, and within the target's patience while it is
  // gone. They are for one thread at a time.
  Response run(const Request& request) { return retry_while_refused(request, evaluator->run(request)); }
  Response retry_while_refused(const Request& request, Response first_response);

  // An engine's grows when its GPUs join it.
  std::function<const EngineInfo&()> info;
  std::unique_ptr<Evaluator> evaluator;
  std::vector<SetInfo> sets;

 private:
  bool is_worth_retrying(Code code);

  std::chrono::seconds patience_{0};
  // It spans calls, so that a server that is gone for good is waited for only once.
  std::optional<std::chrono::steady_clock::time_point> unavailable_since_;
  std::chrono::steady_clock::time_point last_unavailable_;
};

// Throws std::runtime_error, with the names that exist, if there is no such set.
const SetInfo& named_set(const std::vector<SetInfo>& sets, const std::string& name);

// Throws std::runtime_error unless the status is ok.
void require(const Status& status);

}  // namespace warpside::cli
