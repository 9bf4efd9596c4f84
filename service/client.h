// Evaluates requests on a server.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "service/tls.h"
#include "warpside/engine.h"
#include "warpside/sets.h"

namespace warpside {

struct HeldKeyInfo {
  std::string name;
  std::string set;
  Bytes public_key;
};

class Client final : public Evaluator {
 public:
  // Connects to HOST:PORT or unix:PATH, and spreads its calls over all the addresses of a host. The
  // server's certificate must name the host, or `server_name` if that is given. Throws
  // std::runtime_error if no server answers there.
  explicit Client(const std::string& address, const TlsOptions& tls = {},
                  const std::string& server_name = {});
  // Cancels the calls in flight.
  ~Client() override;

  void submit(Request request, Callback done) override;

  // As the server described itself when the client connected.
  [[nodiscard]] const EngineInfo& info() const { return info_; }
  [[nodiscard]] const std::vector<SetInfo>& sets() const { return sets_; }

  // Those that are open to this client now. Throws std::runtime_error.
  [[nodiscard]] std::vector<HeldKeyInfo> held_keys() const;
  // Throws likewise.
  [[nodiscard]] std::vector<FieldInfo> fields() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
  EngineInfo info_{};
  std::vector<SetInfo> sets_;
};

}  // namespace warpside
