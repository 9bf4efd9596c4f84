// Evaluates requests on a server.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "warpside/engine.h"
#include "warpside/sets.h"

namespace warpside {

class Client final : public Evaluator {
 public:
  // Connects to a loopback HOST:PORT. Throws std::runtime_error if no server answers there.
  explicit Client(const std::string& address);
  // Cancels the calls in flight.
  ~Client() override;

  void submit(Request request, Callback done) override;

  // As the server described itself when the client connected.
  [[nodiscard]] const EngineInfo& info() const { return info_; }
  [[nodiscard]] const std::vector<SetInfo>& sets() const { return sets_; }

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
  EngineInfo info_{};
  std::vector<SetInfo> sets_;
};

}  // namespace warpside
