#include "service/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace warpside {
namespace {

void check(bool succeeded, const std::string& doing) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), doing);
}

class Descriptor {
 public:
  Descriptor(int number, const std::string& doing) : number_(number) { check(number >= 0, doing); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

}  // namespace

SecretText read_all(int descriptor, const std::string& name, size_t limit) {
  SecretText text;
  for (size_t end = 0; end <= limit;) {
    text.resize(end + 4096);
    const ssize_t size = read(descriptor, &text[end], text.size() - end);
    check(size >= 0 || errno == EINTR, "cannot read " + name);
    text.resize(end += std::max<ssize_t>(size, 0));
    if (size == 0) return text;
  }
  throw std::runtime_error(name + " is longer than " + std::to_string(limit) + " bytes");
}

void write_all(int descriptor, const std::string& name, const SecretText& text) {
  for (size_t done = 0; done < text.size();) {
    const ssize_t size = write(descriptor, &text[done], text.size() - done);
    check(size >= 0 || errno == EINTR, "cannot write to " + name);
    done += std::max<ssize_t>(size, 0);
  }
}

SecretText read_file(const std::string& path, size_t limit, Readers readers) {
  const std::string doing = "cannot open " + path;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), doing);
  struct stat about {};
  check(fstat(file.get(), &about) == 0, doing);
  if (!S_ISREG(about.st_mode)) throw std::runtime_error(path + " is not a regular file");
  if (readers == Readers::kOwnerAndGroup && (about.st_mode & (S_IROTH | S_IWOTH)) != 0)
    throw std::runtime_error(path + " is open to every user; give it mode 0600 or 0640");
  return read_all(file.get(), path, limit);
}

void create_secret_file(const std::string& path, const SecretText& text) {
  const std::string doing = "cannot create " + path;
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  std::string draft = folder / ".warpside-XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC), doing);
  try {
    check(fchmod(file.get(), 0600) == 0, doing);
    write_all(file.get(), path, text);
    check(fsync(file.get()) == 0, doing);
    check(link(draft.c_str(), path.c_str()) == 0, doing);  // Unlike rename, this fails if the name is taken.
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  check(unlink(draft.c_str()) == 0, doing);
  check(fsync(Descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC), doing).get()) == 0, doing);
}

}  // namespace warpside
