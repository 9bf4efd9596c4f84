#pragma once

#include <memory>
#include <string>
#include <vector>

#include "service/client.h"
#include "warpside/engine.h"
#include "warpside/sets.h"

namespace warpside::cli {

// Where a command computes.
struct Target {
  std::string server;  // empty for this process
  EngineOptions engine;
  TlsOptions tls;
  std::string server_name;
};

// To the target's server. Throws std::runtime_error.
std::unique_ptr<Client> connect(const Target& target);

struct Connection {
  // Throws std::runtime_error.
  explicit Connection(const Target& target);

  std::unique_ptr<Evaluator> evaluator;
  EngineInfo info;
  std::vector<SetInfo> sets;
};

// Throws std::runtime_error, with the names that exist, if there is no such set.
const SetInfo& named_set(const std::vector<SetInfo>& sets, const std::string& name);

// Throws std::runtime_error unless the status is ok.
void require(const Status& status);

}  // namespace warpside::cli
