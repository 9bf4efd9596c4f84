// Decimal exponents, against a regular expression and the C library.
#include "cli/line_values.h"

#include <gtest/gtest.h>

#include <optional>
#include <random>
#include <regex>
#include <sstream>

namespace warpside::testing {
namespace {

// The exponents of a whole line, or nothing.
std::optional<SecretBytes> parsed(const std::string& line) {
  try {
    LineParser parser(line);
    SecretBytes exponents = cli::read_exponents(parser);
    parser.finish();
    return exponents;
  } catch (const BadLine&) {
    return std::nullopt;
  }
}

std::optional<SecretBytes> expected(const std::string& line) {
  static const std::string list = R"(\s*[-+]?\d+\s*(,\s*[-+]?\d+\s*)*)";
  static const std::regex form(list + R"(|\s*\[)" + list + R"(\]\s*)");
  if (!std::regex_match(line, form)) return std::nullopt;
  SecretBytes exponents;
  std::istringstream numbers(line.substr(line.find('[') + 1));
  for (std::string number; std::getline(numbers, number, ',');) {
    const long value = std::stol(number);
    if (std::abs(value) > 127) return std::nullopt;
    exponents.push_back(static_cast<uint8_t>(value));
  }
  return exponents;
}

TEST(ExponentText, EqualsItsGrammar) {
  const std::string letters = "00112789,,,,-+ \t[]x";
  std::mt19937 random(12);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must be repeatable.
  int valid = 0;
  for (int i = 0; i < 20'000; i++) {
    std::string line(random() % 9, ' ');
    for (char& c : line) c = letters[random() % letters.size()];
    ASSERT_EQ(parsed(line), expected(line)) << "'" << line << "'";
    valid += expected(line) ? 1 : 0;
  }
  EXPECT_GT(valid, 1000);
  EXPECT_EQ(parsed("[-127, +127 ,-0,0000000000005]"), (SecretBytes{129, 127, 0, 5}));
  EXPECT_EQ(parsed("4294967297"), std::nullopt);
}

TEST(ExponentText, LeavesTheCurveThatFollows) {
  LineParser parser("1, -2  0a0b");
  EXPECT_EQ(cli::read_exponents(parser), (SecretBytes{1, 254}));
  EXPECT_EQ(parser.hex("the curve"), (SecretBytes{10, 11}));
}

}  // namespace
}  // namespace warpside::testing
