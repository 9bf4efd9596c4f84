#pragma once

#include <sys/types.h>

#include <list>

#include "service/address.h"
#include "service/descriptor.h"

namespace warpside {

// A socket that listens, and never blocks.
class ListeningSocket {
 public:
  // One for each address of the host, and one for both IPv4 and IPv6 if it is a wildcard. Fills in the port
  // if that is zero. Throws std::runtime_error.
  static std::list<ListeningSocket> open(Address& address);

  ListeningSocket(Descriptor socket, Address address);
  ListeningSocket(const ListeningSocket&) = delete;
  ListeningSocket& operator=(const ListeningSocket&) = delete;
  // Removes its file, if it has one.
  ~ListeningSocket();

  [[nodiscard]] int get() const { return socket_.get(); }
  [[nodiscard]] const Address& address() const { return address_; }
  // False once it has been shut down, or its file removed or replaced.
  [[nodiscard]] bool can_be_reached() const;

 private:
  Descriptor socket_;
  Address address_;
  ino_t inode_of_file_;
};

}  // namespace warpside
