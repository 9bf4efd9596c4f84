#include "cli/io.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "service/files.h"

namespace warpside::cli {
namespace {

constexpr size_t kBufferSize = 1 << 20;

[[noreturn]] void fail(const std::string& doing) {
  throw std::system_error(errno, std::generic_category(), doing);
}

}  // namespace

Fields LineReader::Line::fields() const {
  if (text_.size() > kLongestLine)
    throw BadLine("the line is longer than " + std::to_string(kLongestLine) + " bytes");
  return Fields(text_);
}

LineReader::LineReader(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)), buffer_(kBufferSize) {}

bool LineReader::fill() {
  if (ended_) return false;
  // Of an unfinished line, keep enough to tell that it is too long.
  end_ = std::min(end_ - begin_, kLongestLine + kByteOrderMark.size() + 1);
  if (begin_ > 0) std::copy_n(buffer_.data() + begin_, end_, buffer_.data());
  begin_ = 0;
  ssize_t size = 0;
  while ((size = read(descriptor_, &buffer_[end_], buffer_.size() - end_)) < 0) {
    if (errno != EINTR) fail("cannot read " + name_);
  }
  end_ += size;
  ended_ = size == 0;
  if (ended_) buffer_[end_++] = '\n';
  return true;
}

std::optional<LineReader::Line> LineReader::next() {
  while (true) {
    const std::string_view rest(buffer_.data() + begin_, end_ - begin_);
    const auto* line_end =
        std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; });
    if (line_end == rest.end()) return std::nullopt;
    std::string_view text(rest.begin(), line_end);
    begin_ += text.size() + 1;
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    if (text.size() > kLongestLine || !Fields(text).at_end()) return Line(text);
  }
}

SecretBytes read_key_file(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  if (file == nullptr) fail("cannot open " + path);
  LineReader reader(fileno(file.get()), path);
  SecretBytes key;
  try {
    while (reader.fill()) {
      while (const auto line = reader.next()) {
        Fields fields = line->fields();
        const bool is_first = key.empty();
        key = fields.hex("the private key");
        if (!is_first || !fields.at_end())
          throw BadLine("the file must hold one private key and nothing else");
      }
    }
    if (key.empty()) throw BadLine("the file holds no key");
  } catch (const BadLine& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
  return key;
}

void write_output(const SecretText& text) { write_all(STDOUT_FILENO, "standard output", text); }

}  // namespace warpside::cli
