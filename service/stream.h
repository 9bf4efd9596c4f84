// The Stream method: many calls on one stream, each answered under its id as soon as it is done.
#pragma once

#include <grpcpp/support/server_callback.h>

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "service/dispatcher.h"

namespace warpside {

class Streams {
 public:
  using Reactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;
  static constexpr size_t kMaxPerCaller = 64;

  // A stream is not read while it has `window` items whose answers have not been sent. It takes no call
  // after `max_age`, unless that is zero: its caller's authority may have been removed.
  Streams(Dispatcher& dispatcher, size_t window, std::chrono::seconds max_age)
      : dispatcher_(dispatcher), window_(window), max_age_(max_age) {}

  Reactor* open(Caller caller, std::chrono::steady_clock::time_point deadline);

  // Each stream answers what it has read, and then ends as UNAVAILABLE. So do later ones.
  void drain();

  [[nodiscard]] size_t size() const;

 private:
  class Stream;
  using Open = std::multimap<std::string, std::shared_ptr<Stream>>;  // by caller

  void forget(Open::iterator entry);

  Dispatcher& dispatcher_;
  const size_t window_;
  const std::chrono::seconds max_age_;
  mutable std::mutex mutex_;
  Open open_;
  bool drains_ = false;
};

}  // namespace warpside
