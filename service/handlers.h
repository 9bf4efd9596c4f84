// The methods of warpside.v1.Warpside and warpside.v1.Chains. None blocks: each hands its call to the engine.
#pragma once

#include <memory>
#include <vector>

#include "service/callers.h"
#include "service/dispatcher.h"
#include "service/stream.h"

namespace grpc {
class Service;
}

namespace warpside {

class Handlers {
 public:
  // What the methods work with.
  struct Dependencies {
    const Engine& engine;
    const KeyStore& keys;
    Callers& callers;
    Dispatcher& dispatcher;
    Streams& streams;
  };

  explicit Handlers(const Dependencies& dependencies);
  ~Handlers();

  // They last as long as this does.
  [[nodiscard]] std::vector<grpc::Service*> services() const;

 private:
  std::unique_ptr<grpc::Service> actions_;
  std::unique_ptr<grpc::Service> chains_;
};

}  // namespace warpside
