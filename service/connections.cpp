#include "service/connections.h"

#include <fcntl.h>
#include <linux/tcp.h>
#include <netdb.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace warpside {
namespace {

// What comes with a message: its call's headers, and the frames and records around each part.
size_t with_framing(size_t bytes) { return 256 + bytes + bytes / 64; }

constexpr std::chrono::seconds kTimeForFirstCall{1};
constexpr size_t kSmallestFlood = 64;

// Less than this may be pings and health checks.
constexpr uint64_t kLeastCostlyBytes = 4096;

uint64_t bytes_received(int socket) {
  tcp_info about{};
  socklen_t size = sizeof about;
  getsockopt(socket, IPPROTO_TCP, TCP_INFO, &about, &size);
  return about.tcpi_bytes_received;
}

ino_t inode_of(int socket) {
  struct stat about {};
  return fstat(socket, &about) == 0 && S_ISSOCK(about.st_mode) ? about.st_ino : 0;
}

// HOST:PORT with no brackets and no zone, and IPv4 as itself. Empty for a Unix socket.
std::string peer_of(int socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  auto* const any = reinterpret_cast<sockaddr*>(&address);
  if (getpeername(socket, any, &size) != 0 || address.ss_family == AF_UNIX ||
      getnameinfo(any, size, host.data(), host.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    return {};
  std::string_view name = host.data();
  if (name.starts_with("::ffff:") && name.find('.') != std::string_view::npos) name.remove_prefix(7);
  return std::string(name.substr(0, name.find('%'))) + ":" + port.data();
}

// The same form, from ipv4:1.2.3.4:5 or ipv6:%5B::1%5D:5.
std::string peer_of(std::string_view uri) {
  const size_t port = uri.rfind(':');
  if (!uri.starts_with("ipv") || port <= 4) return {};
  std::string_view host = uri.substr(5, port - 5);
  if (host.starts_with("%5B")) host.remove_prefix(3);
  return std::string(host.substr(0, host.find('%'))) + std::string(uri.substr(port));
}

// Through a descriptor of our own, since gRPC may close its one at any moment. It sees the end, and does so.
// Unlike shutdown, this also drops what has arrived and is not yet read.
void disconnect(int socket, ino_t inode) {
  const int own = fcntl(socket, F_DUPFD_CLOEXEC, 0);
  if (own < 0) return;
  const sockaddr nowhere{AF_UNSPEC, {}};
  if (inode_of(own) == inode) {
    static_cast<void>(connect(own, &nowhere, sizeof nowhere));
    shutdown(own, SHUT_RDWR);
  }
  close(own);
}

}  // namespace

void Connections::forget_peer(Iterator connection) {
  if (const auto found = by_peer_.find(connection->peer);
      found != by_peer_.end() && found->second == connection)
    by_peer_.erase(found);
}

void Connections::forget_closed() {
  const auto is_closed = [](const Connection& one) { return inode_of(one.socket) != one.inode; };
  closing_.remove_if(is_closed);
  for (auto next = open_.begin(); next != open_.end();) {
    const auto connection = next++;
    if (!is_closed(*connection)) continue;
    forget_peer(connection);
    open_.erase(connection);
  }
}

void Connections::end(Iterator connection) {
  disconnect(connection->socket, connection->inode);
  forget_peer(connection);
  closing_.splice(closing_.end(), open_, connection);
}

bool Connections::can_admit() {
  const std::lock_guard lock(mutex_);
  if (closing_.size() >= kMaxClosing) forget_closed();
  return closing_.size() < kMaxClosing;
}

Connections::Iterator Connections::choose_to_evict() {
  const auto oldest_without_calls = std::ranges::find(open_, false, &Connection::has_called);
  const size_t without_calls = std::ranges::count(open_, false, &Connection::has_called);
  if (without_calls >= std::min(kSmallestFlood, limit_)) return oldest_without_calls;
  if (without_calls > 0 &&
      std::chrono::steady_clock::now() - oldest_without_calls->opened > kTimeForFirstCall)
    return oldest_without_calls;

  std::unordered_map<std::string_view, size_t> counts;
  for (const Connection& connection : open_) counts[connection.client] += connection.client.empty() ? 0 : 1;
  const auto busiest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  if (busiest->second <= std::max<size_t>(1, limit_ / 8)) return open_.end();
  return std::ranges::find(open_, busiest->first, &Connection::client);
}

// Only those whom its file admits can connect to a Unix socket, so they are never evicted.
bool Connections::admit(int socket) {
  const std::string peer = peer_of(socket);
  const std::lock_guard lock(mutex_);
  if (open_.size() >= limit_) forget_closed();
  if (open_.size() >= limit_) {
    const auto oldest = choose_to_evict();
    if (oldest == open_.end()) return false;
    end(oldest);
  }
  const auto connection = open_.insert(open_.end(), {socket, inode_of(socket), peer, peer.empty()});
  if (!peer.empty()) by_peer_[peer] = connection;
  return true;
}

void Connections::note_message(const Caller& caller, size_t bytes) {
  const std::string name = peer_of(caller.peer);
  const std::lock_guard lock(mutex_);
  const auto found = by_peer_.find(name);
  if (found == by_peer_.end()) return;
  Connection& connection = *found->second;
  if (!std::exchange(connection.has_called, true)) connection.client = caller.name;
  connection.accounted_bytes =
      std::min(connection.accounted_bytes + with_framing(bytes), bytes_received(connection.socket));
}

template <class Predicate>
std::vector<std::string> Connections::end_if(Predicate is_chosen) {
  const std::lock_guard lock(mutex_);
  forget_closed();
  std::vector<std::string> peers;
  for (auto next = open_.begin(); next != open_.end();) {
    const auto connection = next++;
    if (!is_chosen(*connection)) continue;
    peers.push_back(connection->peer);
    end(connection);
  }
  return peers;
}

std::vector<std::string> Connections::end_those_without_calls() {
  return end_if([](const Connection& connection) { return !connection.has_called; });
}

std::vector<std::string> Connections::end_costliest() {
  const auto cost_of = [](const Connection& connection) {
    const uint64_t received = bytes_received(connection.socket);
    return received - std::min(received, connection.accounted_bytes);
  };
  uint64_t least = kLeastCostlyBytes;
  {
    const std::lock_guard lock(mutex_);
    forget_closed();
    for (const Connection& connection : open_) least = std::max(least, cost_of(connection) / 4);
  }
  return end_if([&](const Connection& connection) { return cost_of(connection) >= least; });
}

std::vector<std::string> Connections::end_unix_sockets() {
  return end_if([](const Connection& connection) { return connection.peer.empty(); });
}

std::vector<std::string> Connections::end_all() {
  return end_if([](const Connection& /*connection*/) { return true; });
}

size_t Connections::size() {
  const std::lock_guard lock(mutex_);
  forget_closed();
  return open_.size();
}

}  // namespace warpside
