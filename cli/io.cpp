#include "cli/io.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "service/descriptor.h"
#include "service/files.h"

namespace warpside::cli {
namespace {

// Touching the pages of the larger buffer takes a millisecond, which a short input need not spend.
constexpr size_t kFirstBufferSize = 4 * LineReader::kLongestLine;
constexpr size_t kBufferSize = 1 << 20;

// The first call of a function in a system library saves the vector registers there, with what was last
// copied.
[[gnu::noinline]] void wipe_stack_below() {
  std::array<std::byte, 32 << 10> below;
  wipe(below.data(), below.size());
}

}  // namespace

LineParser LineReader::Line::parser() const {
  if (text_.size() > kLongestLine)
    throw BadLine("the line is longer than " + std::to_string(kLongestLine) + " bytes");
  if (LineParser(text_).rest().find('\r') != std::string_view::npos)
    throw BadLine("the line has a carriage return between its values");
  return LineParser(text_);
}

LineReader::LineReader(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)), buffer_(kFirstBufferSize) {}

bool LineReader::fill() {
  // Of an unfinished line, keep enough to tell that it is too long.
  const size_t kept = std::min(end_ - begin_, kLongestLine + kByteOrderMark.size() + 1);
  if (begin_ > 0) std::copy_n(buffer_.data() + begin_, kept, buffer_.data());
  wipe(&buffer_[kept], end_ - kept);
  if (end_ == buffer_.size()) buffer_.resize(kBufferSize);
  wipe_stack_below();
  begin_ = 0;
  end_ = kept;
  if (ended_) return false;

  ssize_t size = 0;
  while ((size = read(descriptor_, &buffer_[end_], buffer_.size() - end_)) < 0)
    check_system_call(errno == EINTR, "cannot read " + name_);
  end_ += size;
  ended_ = size == 0;
  if (line_ends_.empty()) {
    const std::string_view text(buffer_.data(), end_);
    const bool lacks_line_feeds = ended_ || end_ > kLongestLine;
    if (text.find('\n') != std::string_view::npos) {
      line_ends_ = "\n";
    } else if (lacks_line_feeds && text.find('\r') != std::string_view::npos) {
      line_ends_ = "\n\r";
    }
  }
  if (ended_) buffer_[end_++] = '\n';
  return true;
}

std::optional<LineReader::Line> LineReader::next() {
  const char other_end = line_ends_.empty() ? '\n' : line_ends_.back();
  while (true) {
    const std::string_view rest(buffer_.data() + begin_, end_ - begin_);
    const auto* line_end =
        std::find_if(rest.begin(), rest.end(), [&](char c) { return c == '\n' || c == other_end; });
    if (line_end == rest.end()) return std::nullopt;
    std::string_view text(rest.begin(), line_end);
    begin_ += text.size() + 1;
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    if (text.size() > kLongestLine || !LineParser(text).at_end()) return Line(text);
  }
}

// It may be a pipe, so that the key need not touch a disk.
SecretBytes read_private_key_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC),
                        "cannot open the file of --private-key-file, which takes a path and not a key");
  require_private(file.get(), path);
  LineReader reader(file.get(), path);
  SecretBytes key;
  try {
    while (reader.fill()) {
      while (const auto line = reader.next()) {
        LineParser parser = line->parser();
        const bool is_first = key.empty();
        key = parser.hex("the private key");
        if (!is_first || !parser.at_end())
          throw BadLine("the file must hold one private key and nothing else");
      }
    }
    if (key.empty()) throw BadLine("the file holds no key");
  } catch (const BadLine& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
  return key;
}

void make_output_private() { make_private(STDOUT_FILENO, "standard output"); }

// A pipe takes a write of up to PIPE_BUF bytes whole or not at all, whatever signal comes.
void write_output(const SecretText& text) {
  for (std::string_view rest = view_of(text); !rest.empty();) {
    const size_t lines = rest.substr(0, PIPE_BUF).rfind('\n') + 1;
    const std::string_view part = rest.substr(0, lines > 0 ? lines : PIPE_BUF);
    write_all(STDOUT_FILENO, "standard output", part);
    rest.remove_prefix(part.size());
  }
}

}  // namespace warpside::cli
