// A server, as its clients see it. Code that only takes one of these need not be linked with gRPC.
#pragma once

#include <string>
#include <vector>

#include "warpside/engine.h"
#include "warpside/sets.h"

namespace warpside {

struct HeldKeyInfo {
  std::string name;
  std::string set;
  Bytes public_key;
};

class Remote : public Evaluator {
 public:
  // As the server described itself when the client connected.
  [[nodiscard]] virtual const EngineInfo& info() const = 0;
  [[nodiscard]] virtual const std::vector<SetInfo>& sets() const = 0;

  // Those that are open to this client now. Throws std::runtime_error.
  [[nodiscard]] virtual std::vector<HeldKeyInfo> held_keys() const = 0;
  // Throws likewise.
  [[nodiscard]] virtual std::vector<FieldInfo> fields() const = 0;
};

}  // namespace warpside
