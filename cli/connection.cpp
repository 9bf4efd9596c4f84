#include "cli/connection.h"

#include <stdexcept>
#include <utility>

namespace warpside::cli {

std::unique_ptr<Client> connect(const Target& target) {
  return std::make_unique<Client>(target.server, target.tls, target.server_name);
}

Connection::Connection(const Target& target) {
  if (target.server.empty()) {
    auto engine = std::make_unique<Engine>(target.engine);
    info = engine->info();
    sets = list_sets();
    evaluator = std::move(engine);
  } else {
    auto client = connect(target);
    info = client->info();
    sets = client->sets();
    evaluator = std::move(client);
  }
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
