// The convert command.
#include "warpside/convert.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/commands.h"
#include "cli/curve_forms.h"
#include "cli/decimal.h"
#include "cli/exponent_text.h"
#include "cli/io.h"
#include "cli/line_values.h"

namespace warpside::cli {
namespace {

SecretBytes checked(Converted converted) {
  if (!converted.status.ok()) throw BadLine(converted.status.message);
  return std::move(converted.bytes);
}

constexpr std::string_view kHex = "hex";
constexpr std::string_view kIntegers = "integers";

// One end of a conversion.
struct Side {
  SetInfo set;
  std::string form;

  [[nodiscard]] const CurveForm& curve_form() const {
    for (const CurveForm& known : kCurveForms) {
      if (known.name == form) return known;
    }
    return form == kIntegers ? kPlainInteger : form_of(set);
  }
};

SecretBytes read_curve(const Side& from, LineParser& parser) {
  const size_t size = from.set.public_key_bytes;
  if (from.form == kIntegers) return parse_coefficient(parser.word("A"), size);
  if (!from.curve_form().is_big_endian || !starts_with_0x(parser)) return parser.hex("the curve");
  // As Python's hex() writes it, without zeros in front.
  SecretBytes number = read_number(parser, "the curve");
  number.resize(std::max(size, number.size()));
  std::reverse(number.begin(), number.end());
  return number;
}

SecretText convert_curve(const CurveConverter& curves, const Side& from, const Side& to, LineParser& parser) {
  const SecretBytes curve =
      checked(curves.convert(read_curve(from, parser), from.curve_form(), to.curve_form()));
  SecretText text;
  to.form == kIntegers ? append_decimal(text, curve) : append_hex(text, curve);
  // csidh-p512-util prints capitals. Only letters have bit 6, and clearing bit 5 needs no branch or table.
  if (to.form == "reversed") {
    for (char& c : text) c = static_cast<char>(c & ~((c & 0x40) >> 1));
  }
  return text;
}

SecretText convert_private_key(const Side& from, const Side& to, LineParser& parser) {
  const SecretBytes exponents =
      from.form == kIntegers
          ? narrowed(read_vector(parser, from.set.primes))
          : checked(private_key_to_exponents(from.set.name, parser.hex("the private key")));
  const SecretBytes key = checked(private_key_from_exponents(to.set.name, exponents));
  SecretText text;
  to.form == kIntegers ? append_exponents(text, exponents) : append_hex(text, key);
  return text;
}

std::pair<Side, Side> sides_of(const ConvertOptions& options) {
  if (!options.from && !options.to && !options.to_set)
    throw std::runtime_error("--to, --from or --to-params is required");
  const std::vector<SetInfo> sets = list_sets();
  const bool reads_integers = options.to == kHex && !options.to_set;
  const Side from{named_set(sets, options.set),
                  options.from.value_or(std::string(reads_integers ? kIntegers : kHex))};
  const Side to{named_set(sets, options.to_set.value_or(options.set)),
                options.to.value_or(std::string(kHex))};
  if (from.set.p != to.set.p)
    throw std::runtime_error(from.set.name + " and " + to.set.name + " have different primes");
  for (const std::string& form : {from.form, to.form}) {
    if (options.kind != "curve" && form != kHex && form != kIntegers)
      throw std::runtime_error("a private key is either hex or integers; " + form + " is a form of curves");
  }
  return {from, to};
}

}  // namespace

std::vector<std::string> convertible_forms() {
  std::vector<std::string> names{std::string(kHex), std::string(kIntegers)};
  for (const CurveForm& form : kCurveForms) names.emplace_back(form.name);
  return names;
}

bool convert_lines(const ConvertOptions& options) {
  const auto [from, to] = sides_of(options);
  const CurveConverter curves(from.set);
  make_output_private();
  bool all_succeeded = true;
  for (LineReader reader(STDIN_FILENO, "standard input"); reader.fill();) {
    SecretText text;
    while (const auto line = reader.next()) {
      try {
        LineParser parser = line->parser();
        const SecretText converted = options.kind == "curve" ? convert_curve(curves, from, to, parser)
                                                             : convert_private_key(from, to, parser);
        parser.finish();
        append(text, view_of(converted));
      } catch (const BadLine& error) {
        append(text, "error: ");
        append(text, error.what());
        all_succeeded = false;
      }
      append(text, "\n");
    }
    write_output(text);
  }
  return all_succeeded;
}

}  // namespace warpside::cli
