// Input and output that keep secrets out of stdio's buffers, which nothing wipes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "service/text.h"

namespace warpside::cli {

// Splits a file into lines, in constant memory. Blank lines are skipped. A carriage return ends a line only
// in a file that starts with no line feed for longer than a line can be, or has none at all.
class LineReader {
 public:
  static constexpr size_t kLongestLine = 8192;

  class Line {
   public:
    explicit Line(std::string_view text) : text_(text) {}
    // Throws BadLine if the line was too long to keep, or may be two.
    [[nodiscard]] LineParser parser() const;

   private:
    std::string_view text_;
  };

  // `name` is for errors.
  LineReader(int descriptor, std::string name);

  // Waits for more input, and first wipes the earlier lines. Returns false once there is no more.
  // Throws std::system_error.
  bool fill();
  // The next of the lines that have arrived.
  std::optional<Line> next();

 private:
  int descriptor_;
  std::string name_;
  SecretText buffer_;
  std::string_view line_ends_;  // empty until it is known
  size_t begin_ = 0;
  size_t end_ = 0;
  bool ended_ = false;
};

// The one hex value in a file that is not open to every user. Throws std::runtime_error.
SecretBytes read_private_key_file(const std::string& path);

// For a command that prints secrets: if standard output is a file, closes it to others. Throws
// std::system_error.
void make_output_private();

// In whole lines. Throws std::system_error.
void write_output(const SecretText& text);

}  // namespace warpside::cli
