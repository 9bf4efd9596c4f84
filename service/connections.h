// Keeps the connections of a server within a limit. gRPC owns them, and does not say when it closes one.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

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

  // A message of this size has arrived whole, and its memory is counted or free. `peer` is as gRPC names it.
  void note_message(std::string_view peer, size_t bytes);

  // Ends the TCP connections that have sent the most besides such messages, and returns their peers.
  std::vector<std::string> end_costliest();

  [[nodiscard]] size_t size();

 private:
  // A descriptor's number is used again, but not with the same inode.
  struct Connection {
    int socket;
    ino_t inode;
    std::string peer;
    bool has_called;
    uint64_t accounted_bytes = 0;
  };
  using Place = std::list<Connection>::iterator;

  void forget_closed();
  void forget_peer(Place connection);
  void end(Place connection);

  const size_t limit_;
  std::mutex mutex_;
  std::list<Connection> open_;  // oldest first
  std::unordered_map<std::string, Place> by_peer_;
  std::list<Connection> closing_;
};

}  // namespace warpside
