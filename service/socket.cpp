#include "service/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <memory>
#include <stdexcept>

namespace warpside {
namespace {

// Zero unless there is a socket at the path.
ino_t inode_at(const std::string& path) {
  struct stat about {};
  return stat(path.c_str(), &about) == 0 && S_ISSOCK(about.st_mode) ? about.st_ino : 0;
}

Descriptor new_socket(int family, const std::string& doing) {
  return {socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), doing};
}

Descriptor listen_on_path(const Address& address, const std::string& doing) {
  sockaddr_un place{AF_UNIX, {}};
  address.path.copy(place.sun_path, sizeof place.sun_path - 1);
  const auto* const any = reinterpret_cast<const sockaddr*>(&place);
  if (inode_at(address.path) != 0) {
    const Descriptor probe = new_socket(AF_UNIX, doing);
    if (connect(probe.get(), any, sizeof place) == 0 || errno == EAGAIN)
      throw std::runtime_error("another server is listening on " + address.text());
    check_system_call(errno == ECONNREFUSED && unlink(address.path.c_str()) == 0, doing);
  }
  Descriptor socket = new_socket(AF_UNIX, doing);
  // It is for its owner and group, and nobody can connect before it listens.
  check_system_call(bind(socket.get(), any, sizeof place) == 0 && chmod(address.path.c_str(), 0660) == 0 &&
                        listen(socket.get(), SOMAXCONN) == 0,
                    doing);
  return socket;
}

// Both families keep the port in the same place.
Descriptor listen_on_port(const addrinfo& place, int& port, const std::string& doing) {
  Descriptor socket = new_socket(place.ai_family, doing);
  const int yes = 1;
  const int no = 0;
  setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (place.ai_family == AF_INET6) setsockopt(socket.get(), IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof no);
  in_port_t& bound = reinterpret_cast<sockaddr_in*>(place.ai_addr)->sin_port;
  bound = htons(port);
  socklen_t size = place.ai_addrlen;
  check_system_call(bind(socket.get(), place.ai_addr, size) == 0 && listen(socket.get(), SOMAXCONN) == 0 &&
                        getsockname(socket.get(), place.ai_addr, &size) == 0,
                    doing);
  port = ntohs(bound);
  return socket;
}

bool has_ipv6() {
  const int probe = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
  return probe >= 0 && close(probe) == 0;
}

std::string host_to_bind(const Address& address) {
  if (address.host == "0.0.0.0" || address.host == "[::]") return has_ipv6() ? "::" : "0.0.0.0";
  if (address.host == "localhost") return "127.0.0.1";
  return address.host.starts_with('[') ? address.host.substr(1, address.host.size() - 2) : address.host;
}

}  // namespace

std::list<ListeningSocket> ListeningSocket::open(Address& address) {
  const std::string doing = "cannot listen on " + address.text();
  std::list<ListeningSocket> sockets;
  if (address.is_unix()) {
    sockets.emplace_back(listen_on_path(address, doing), address);
    return sockets;
  }
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(host_to_bind(address).c_str(), nullptr, &hints, &first); error != 0)
    throw std::runtime_error(doing + ": " + gai_strerror(error));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> places(first, freeaddrinfo);
  // A name may also have addresses that this machine lacks.
  for (const addrinfo* place = first; place != nullptr; place = place->ai_next) {
    try {
      Descriptor socket = listen_on_port(*place, address.port, doing);
      sockets.emplace_back(std::move(socket), address);
    } catch (const std::system_error&) {
      if (sockets.empty() && place->ai_next == nullptr) throw;
    }
  }
  return sockets;
}

ListeningSocket::ListeningSocket(Descriptor socket, Address address)
    : socket_(std::move(socket)), address_(std::move(address)), inode_of_file_(inode_at(address_.path)) {}

ListeningSocket::~ListeningSocket() {
  if (address_.is_unix() && can_be_reached()) unlink(address_.path.c_str());
}

bool ListeningSocket::can_be_reached() const {
  int listens = 0;
  socklen_t size = sizeof listens;
  getsockopt(socket_.get(), SOL_SOCKET, SO_ACCEPTCONN, &listens, &size);
  return listens != 0 && inode_at(address_.path) == inode_of_file_;
}

}  // namespace warpside
