#include "service/files.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "service/descriptor.h"

namespace warpside {
namespace {

struct stat status_of(int descriptor, const std::string& name) {
  struct stat about {};
  check_system_call(fstat(descriptor, &about) == 0, "cannot examine " + name);
  return about;
}

Descriptor open_folder_of(const std::filesystem::path& file, const std::string& doing) {
  return {open(std::filesystem::absolute(file).parent_path().c_str(), O_RDONLY | O_CLOEXEC), doing};
}

// A file beside another, under a name that a server passes over. Unless it is renamed, it goes with this
// object.
struct Draft {
  Draft(const std::filesystem::path& beside, const std::string& doing)
      : path(std::filesystem::absolute(beside).parent_path() / ".warpside-XXXXXX"),
        file(mkostemp(path.data(), O_CLOEXEC), doing) {}
  ~Draft() { unlink(path.c_str()); }

  std::string path;
  Descriptor file;
};

// With an access list, the mode's bits for the group are only the list's mask.
void copy_permissions(const std::string& from, int to, const std::string& doing) {
  struct stat about {};
  check_system_call(stat(from.c_str(), &about) == 0 && fchown(to, about.st_uid, about.st_gid) == 0, doing);
  const char* const attribute = "system.posix_acl_access";
  std::vector<char> list(XATTR_SIZE_MAX);
  const ssize_t size = getxattr(from.c_str(), attribute, list.data(), list.size());
  if (size > 0) {
    check_system_call(fsetxattr(to, attribute, list.data(), size, 0) == 0, doing);
  } else {
    fremovexattr(to, attribute);  // It may have inherited its folder's.
  }
  check_system_call(fchmod(to, about.st_mode & 07777) == 0, doing);
}

}  // namespace

SecretText read_all(int descriptor, const std::string& name, size_t limit, WipingAllocator<char> memory) {
  SecretText text(memory);
  for (size_t end = 0; end <= limit;) {
    text.resize(end + 4096);
    const ssize_t size = read(descriptor, &text[end], text.size() - end);
    check_system_call(size >= 0 || errno == EINTR, "cannot read " + name);
    text.resize(end += std::max<ssize_t>(size, 0));
    if (size == 0) return text;
  }
  throw std::runtime_error(name + " is longer than " + std::to_string(limit) + " bytes");
}

void write_all(int descriptor, const std::string& name, std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = write(descriptor, text.data(), text.size());
    check_system_call(size >= 0 || errno == EINTR, "cannot write to " + name);
    text.remove_prefix(std::max<ssize_t>(size, 0));
  }
}

// A socket's mode says nothing of who can read it.
void require_private(int descriptor, const std::string& name) {
  const mode_t mode = status_of(descriptor, name).st_mode;
  if (!S_ISSOCK(mode) && (mode & (S_IROTH | S_IWOTH)) != 0)
    throw std::runtime_error(name + " is open to every user; give it mode 0600 or 0640");
}

void make_private(int descriptor, const std::string& name) {
  const mode_t mode = status_of(descriptor, name).st_mode;
  if (!S_ISREG(mode) || (mode & (S_IRWXG | S_IRWXO)) == 0) return;
  check_system_call(fchmod(descriptor, mode & S_IRWXU) == 0,
                    name + " is a file that others may use, and it cannot be closed to them");
}

SecretText read_file(const std::string& path, size_t limit, Readers readers, WipingAllocator<char> memory) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), "cannot open " + path);
  if (!S_ISREG(status_of(file.get(), path).st_mode))
    throw std::runtime_error(path + " is not a regular file");
  if (readers == Readers::kOwnerAndGroup) require_private(file.get(), path);
  return read_all(file.get(), path, limit, memory);
}

void create_secret_file(const std::string& path, const SecretText& text) {
  const std::string doing = "cannot create " + path;
  {
    const Draft draft(path, doing);
    check_system_call(fchmod(draft.file.get(), 0600) == 0, doing);
    write_all(draft.file.get(), path, view_of(text));
    // Unlike rename, link fails if the name is taken.
    check_system_call(fsync(draft.file.get()) == 0 && link(draft.path.c_str(), path.c_str()) == 0, doing);
  }
  check_system_call(fsync(open_folder_of(path, doing).get()) == 0, doing);
}

void edit_secret_file(const std::string& path, size_t limit,
                      const std::function<SecretText(std::string_view)>& edit) {
  const std::string doing = "cannot edit " + path;
  std::error_code error;
  const std::string target = std::filesystem::canonical(path, error);
  if (error) throw std::system_error(error, doing);
  const Descriptor folder = open_folder_of(target, doing);
  check_system_call(flock(folder.get(), LOCK_EX) == 0, doing);

  const SecretText text = edit(view_of(read_file(target, limit, Readers::kOwnerAndGroup)));
  if (text.size() > limit)
    throw std::runtime_error(doing + ": it would be longer than " + std::to_string(limit) + " bytes");
  const Draft draft(target, doing);
  copy_permissions(target, draft.file.get(), doing);
  write_all(draft.file.get(), path, view_of(text));
  check_system_call(fsync(draft.file.get()) == 0 && rename(draft.path.c_str(), target.c_str()) == 0 &&
                        fsync(folder.get()) == 0,
                    doing);
}

}  // namespace warpside
