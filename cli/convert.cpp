// The convert command.
#include "warpside/convert.h"

#include <gmp.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/io.h"
#include "cli/line_values.h"

namespace warpside::cli {
namespace {

// GMP's lowest layer works in the caller's buffers, which wipe themselves. Digits are 0 to 9, not text.
using Limbs = SecretVector<mp_limb_t>;

SecretBytes checked(Converted converted) {
  if (!converted.status.ok()) throw BadLine(converted.status.message);
  return std::move(converted.bytes);
}

void append_decimal(SecretText& text, const SecretBytes& integer) {
  Limbs limbs(integer.size() / sizeof(mp_limb_t) + 1);
  std::copy(integer.begin(), integer.end(), reinterpret_cast<uint8_t*>(limbs.data()));
  auto used = static_cast<mp_size_t>(limbs.size());
  while (used > 0 && limbs[used - 1] == 0) used--;
  SecretBytes digits(3 * integer.size() + 1);
  digits.resize(used == 0 ? 1 : mpn_get_str(digits.data(), 10, limbs.data(), used));
  const auto first = std::find_if(digits.begin(), digits.end() - 1, [](uint8_t digit) { return digit != 0; });
  std::transform(first, digits.end(), std::back_inserter(text), [](uint8_t digit) { return '0' + digit; });
}

SecretBytes parse_decimal(std::string_view word, size_t size) {
  SecretBytes digits;
  for (const char c : word) {
    if (c < '0' || c > '9') throw BadLine("A is not a decimal integer from 0 to p - 1");
    digits.push_back(c - '0');
  }
  Limbs limbs(size + digits.size());
  const mp_size_t used = mpn_set_str(limbs.data(), digits.data(), digits.size(), 10);
  const auto* bytes = reinterpret_cast<const uint8_t*>(limbs.data());
  const auto* end = bytes + std::max(size, used * sizeof(mp_limb_t));
  if (std::any_of(bytes + size, end, [](uint8_t byte) { return byte != 0; }))
    throw BadLine("A is not below p");
  return {bytes, bytes + size};
}

SecretText convert_line(const ConvertOptions& options, const SetInfo& set, LineParser parser) {
  SecretText text;
  if (options.curves && options.to_hex) {
    append_hex(text,
               checked(curve_from_integer(set.name, parse_decimal(parser.word("A"), set.public_key_bytes))));
  } else if (options.curves) {
    append_decimal(text, checked(curve_to_integer(set.name, parser.hex("the curve"))));
  } else if (options.to_hex) {
    append_hex(text, checked(private_key_from_exponents(set.name, read_exponents(parser))));
  } else {
    append_exponents(text, checked(private_key_to_exponents(set.name, parser.hex("the private key"))));
  }
  parser.finish();
  return text;
}

}  // namespace

bool convert_lines(const ConvertOptions& options) {
  const SetInfo set = named_set(list_sets(), options.set);
  make_output_private();
  bool all_succeeded = true;
  for (LineReader reader(STDIN_FILENO, "standard input"); reader.fill();) {
    SecretText text;
    while (const auto line = reader.next()) {
      try {
        const SecretText converted = convert_line(options, set, line->parser());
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
