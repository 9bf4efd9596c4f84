// Decimal exponents, against a regular expression and the C library.
#include "cli/line_values.h"

#include <gtest/gtest.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <random>
#include <regex>
#include <vector>

namespace warpside::testing {
namespace {

using Numbers = std::vector<int>;

Numbers numbers_of(const SecretBytes& bytes) {
  Numbers numbers;
  for (size_t i = 0; i < bytes.size(); i += 2)
    numbers.push_back(static_cast<int16_t>(bytes[i] | bytes[i + 1] << 8));
  return numbers;
}

// The exponents of a whole line, or nothing.
std::optional<Numbers> parsed(const std::string& line) {
  try {
    LineParser parser(line);
    const SecretBytes exponents = cli::read_exponents(parser);
    parser.finish();
    return numbers_of(exponents);
  } catch (const BadLine&) {
    return std::nullopt;
  }
}

std::optional<Numbers> expected(const std::string& line) {
  static const std::string number = R"([-+]?\d+(\.\d*)?([eE][-+]?\d+)?)";
  static const std::string list =
      R"(\s*)" + number + R"(((\s*,\s*)" + number + R"()*|(\s+)" + number + R"()*)\s*)";
  static const std::regex form(list + R"(|\s*\[)" + list + R"(\]\s*)");
  static const std::regex one(number);
  if (!std::regex_match(line, form)) return std::nullopt;
  Numbers exponents;
  for (std::sregex_iterator match(line.begin(), line.end(), one); match != std::sregex_iterator(); ++match) {
    errno = 0;
    const double value = std::strtod(match->str().c_str(), nullptr);
    if (errno != 0 || std::abs(value) > 32767 || value != std::trunc(value)) return std::nullopt;
    exponents.push_back(static_cast<int>(value));
  }
  return exponents;
}

TEST(ExponentText, EqualsItsGrammar) {
  const std::string letters = "000011123789,,..eE-+  \t[]x";
  std::mt19937 random(12);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must be repeatable.
  int valid = 0;
  for (int i = 0; i < 20'000; i++) {
    std::string line(random() % 10, ' ');
    for (char& c : line) c = letters[random() % letters.size()];
    const std::optional<Numbers> numbers = expected(line);
    ASSERT_EQ(parsed(line), numbers) << "'" << line << "'";
    valid += numbers ? 1 : 0;
  }
  EXPECT_GT(valid, 1000);
  EXPECT_EQ(parsed("[-32767, +32767 ,-0,0000000000005]"), (Numbers{-32767, 32767, 0, 5}));
  EXPECT_EQ(parsed("-3.276700000000000000e+04 1000000000000e-8 0.00000000007e11"),
            (Numbers{-32767, 10000, 7}));
  for (const char* line :
       {"32768", "-32768", "4294967297", "1e4294967296", "1.000000000000000001e+00", "nan"})
    EXPECT_EQ(parsed(line), std::nullopt) << line;
}

TEST(ExponentText, LeavesTheCurveThatFollows) {
  for (const std::string& line : {std::string("1, -2  0a0b"), std::string("[1 -2] 0a0b"),
                                  "1 -2 " + std::string(128, '0'), "1e0 -2e0\t0e" + std::string(126, '0')}) {
    LineParser parser(line);
    EXPECT_EQ(numbers_of(cli::read_exponents(parser)), (Numbers{1, -2}));
    EXPECT_EQ(parser.rest(), line.substr(line.find_last_of(" \t") + 1));
  }
}

}  // namespace
}  // namespace warpside::testing
