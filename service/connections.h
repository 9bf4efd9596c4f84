// Keeps the connections of a server within a limit. gRPC owns them, and does not say when it closes one.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace warpside {

// Thread safe.
class Connections {
 public:
  // Beyond the limit, so many more may be on their way out.
  static constexpr size_t kMostClosing = 16;

  explicit Connections(size_t limit) : limit_(limit) {}

  // Whether it may be asked to admit another now. If not, it soon may.
  [[nodiscard]] bool is_ready();

  // At the limit, the oldest TCP connection that has made no call gives way: anyone can open those, with no
  // certificate. Returns false if there is none, and the caller must then close the socket.
  [[nodiscard]] bool admit(int socket);

  // `peer` is as gRPC names it.
  void note_call(std::string_view peer);

  [[nodiscard]] size_t size();

 private:
  // A descriptor's number is used again, but not with the same inode.
  struct Connection {
    int socket;
    ino_t inode;
    std::string peer;
  };

  void forget_closed();

  const size_t limit_;
  std::mutex mutex_;
  std::list<Connection> idle_;  // oldest first
  std::unordered_map<std::string, std::list<Connection>::iterator> idle_by_peer_;
  std::list<Connection> used_;
  std::list<Connection> closing_;
};

}  // namespace warpside
