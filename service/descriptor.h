#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace warpside {

// Throws std::system_error, with errno as the cause.
inline void check_system_call(bool succeeded, const std::string& doing) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), doing);
}

// Owns an open file or socket.
class Descriptor {
 public:
  // Takes the result of a system call, and throws if that failed.
  Descriptor(int number, const std::string& doing) : number_(number) {
    check_system_call(number >= 0, doing);
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

}  // namespace warpside
