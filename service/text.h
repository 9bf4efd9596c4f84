// The words and hex values of key files, on which the command's lines build too. An error never quotes its
// input, which may be secret.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "warpside/bytes.h"

namespace warpside {

using SecretText = SecretVector<char>;

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// A line that cannot be read. It fails alone.
struct BadLine : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Reads the values of one line from left to right. Each call throws BadLine.
class LineParser {
 public:
  explicit LineParser(std::string_view line) : rest_(line) {}

  [[nodiscard]] bool at_end();
  // Each takes what it is given, if that comes next. A keyword may be in either case.
  bool skip(char c);
  bool keyword(std::string_view expected);
  // All that is left, without the spaces around it.
  std::string_view rest();
  // The next run of characters that are not spaces. `what` names it in an error.
  std::string_view word(std::string_view what);
  // In either case. Decoding takes constant time.
  SecretBytes hex(std::string_view what, WipingAllocator<uint8_t> memory = {});
  // Requires that nothing is left.
  void finish();

  [[nodiscard]] std::string_view unread() const { return rest_; }

 private:
  std::string_view rest_;
};

inline std::string_view view_of(const SecretText& text) { return {text.data(), text.size()}; }

std::string lower_case(std::string_view text);

void append(SecretText& text, std::string_view more);
void append_hex(SecretText& text, std::span<const uint8_t> bytes);

}  // namespace warpside
