// Keeps the connections of a server within a limit. gRPC owns them, and does not say when it closes one.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "service/identity.h"

namespace warpside {

// Thread safe.
class Connections {
 public:
  // Beyond the limit, so many more may be on their way out.
  static constexpr size_t kMaxClosing = 16;

  explicit Connections(size_t limit) : limit_(limit) {}

  // Whether it may be asked to admit another now. If not, it soon may.
  [[nodiscard]] bool can_admit();

  // At the limit, the oldest TCP connection that has made no call is evicted, if it has had a second or is
  // one of a flood: anyone can open those, with no certificate. Or else the oldest of a client that has more
  // than an eighth of all. Returns false if there is neither, and the caller must then close the socket.
  [[nodiscard]] bool admit(int socket);

  // A message of this size has arrived whole, and its memory is counted or free.
  void note_message(const Caller& caller, size_t bytes);

  // Each ends some connections, and returns their peers.
  std::vector<std::string> end_those_without_calls();
  // Those that have sent the most besides whole messages. Only TCP tells.
  std::vector<std::string> end_costliest();
  std::vector<std::string> end_unix_sockets();
  std::vector<std::string> end_all();

  [[nodiscard]] size_t size();

 private:
  // A descriptor's number is used again, but not with the same inode.
  struct Connection {
    int socket;
    ino_t inode;
    std::string peer;
    bool has_called;
    std::chrono::steady_clock::time_point opened = std::chrono::steady_clock::now();
    std::string client{};
    uint64_t accounted_bytes = 0;
  };
  using Iterator = std::list<Connection>::iterator;

  void forget_closed();
  void forget_peer(Iterator connection);
  void end(Iterator connection);
  template <class Predicate>
  std::vector<std::string> end_if(Predicate is_chosen);
  Iterator choose_to_evict();

  const size_t limit_;
  std::mutex mutex_;
  std::list<Connection> open_;  // oldest first
  std::unordered_map<std::string, Iterator> by_peer_;
  std::list<Connection> closing_;
};

}  // namespace warpside
