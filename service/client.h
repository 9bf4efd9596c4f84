// Evaluates requests on a server.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "service/remote.h"
#include "service/tls.h"

namespace warpside {

class Client final : public Remote {
 public:
  // Connects to HOST:PORT or unix:PATH, and spreads its calls over all the addresses of a host. The
  // server's certificate must name the host, or `server_name` if that is given. Throws
  // std::runtime_error if no server answers there.
  explicit Client(const std::string& address, const TlsOptions& tls = {},
                  const std::string& server_name = {});
  // Cancels the calls in flight.
  ~Client() override;

  void submit(Request request, Callback done) override;

  [[nodiscard]] const EngineInfo& info() const override { return info_; }
  [[nodiscard]] const std::vector<SetInfo>& sets() const override { return sets_; }
  [[nodiscard]] std::vector<HeldKeyInfo> held_keys() const override;
  [[nodiscard]] std::vector<FieldInfo> fields() const override;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
  EngineInfo info_{};
  std::vector<SetInfo> sets_;
};

}  // namespace warpside
