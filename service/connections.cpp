#include "service/connections.h"

#include <fcntl.h>
#include <netdb.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <iterator>

namespace warpside {
namespace {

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
void shut_down(int socket, ino_t inode) {
  const int own = fcntl(socket, F_DUPFD_CLOEXEC, 0);
  if (own < 0) return;
  if (inode_of(own) == inode) shutdown(own, SHUT_RDWR);
  close(own);
}

}  // namespace

void Connections::forget_closed() {
  const auto is_closed = [](const Connection& one) { return inode_of(one.socket) != one.inode; };
  used_.remove_if(is_closed);
  closing_.remove_if(is_closed);
  for (auto one = idle_.begin(); one != idle_.end();) {
    if (!is_closed(*one)) {
      ++one;
      continue;
    }
    idle_by_peer_.erase(one->peer);
    one = idle_.erase(one);
  }
}

bool Connections::is_ready() {
  const std::lock_guard lock(mutex_);
  if (closing_.size() >= kMostClosing) forget_closed();
  return closing_.size() < kMostClosing;
}

bool Connections::admit(int socket) {
  const Connection connection{socket, inode_of(socket), peer_of(socket)};
  const std::lock_guard lock(mutex_);
  const auto is_full = [this] { return idle_.size() + used_.size() >= limit_; };
  if (is_full() || idle_by_peer_.contains(connection.peer)) forget_closed();
  if (is_full()) {
    if (idle_.empty()) return false;
    shut_down(idle_.front().socket, idle_.front().inode);
    idle_by_peer_.erase(idle_.front().peer);
    closing_.splice(closing_.end(), idle_, idle_.begin());
  }
  if (connection.peer.empty()) {
    used_.push_back(connection);
  } else {
    idle_.push_back(connection);
    idle_by_peer_[connection.peer] = std::prev(idle_.end());
  }
  return true;
}

void Connections::note_call(std::string_view peer) {
  const std::lock_guard lock(mutex_);
  if (idle_by_peer_.empty()) return;
  if (const auto found = idle_by_peer_.extract(peer_of(peer)))
    used_.splice(used_.end(), idle_, found.mapped());
}

size_t Connections::size() {
  const std::lock_guard lock(mutex_);
  forget_closed();
  return idle_.size() + used_.size();
}

}  // namespace warpside
