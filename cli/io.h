// Input and output that keep secrets out of stdio's buffers, which nothing wipes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "service/text.h"

namespace warpside::cli {

// Splits a file into lines, in constant memory. Blank lines are skipped.
class LineReader {
 public:
  static constexpr size_t kLongestLine = 8192;

  class Line {
   public:
    explicit Line(std::string_view text) : text_(text) {}
    // Throws BadLine if the line was too long to keep.
    [[nodiscard]] Fields fields() const;

   private:
    std::string_view text_;
  };

  // `name` is for complaints.
  LineReader(int descriptor, std::string name);

  // Waits for more input, and ends the life of earlier lines. Returns false once there is no more.
  // Throws std::system_error.
  bool fill();
  // The next of the lines that have arrived.
  std::optional<Line> next();

 private:
  int descriptor_;
  std::string name_;
  SecretText buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  bool ended_ = false;
};

// The one hex value in a file. Throws std::runtime_error.
SecretBytes read_key_file(const std::string& path);

// Throws std::system_error.
void write_output(const SecretText& text);

}  // namespace warpside::cli
