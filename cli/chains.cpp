// The commands of isogeny chains.
#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/io.h"
#include "cli/line_values.h"
#include "cli/pipeline.h"

namespace warpside::cli {
namespace {

// The sizes of SIKE's compressed public keys in its last release, and in Naehrig and Renes's paper.
bool has_size_of_sike(const std::string& field, size_t size) {
  return (field == "p434" && (size == 197 || size == 196)) ||
         (field == "p503" && (size == 225 || size == 224)) ||
         (field == "p610" && (size == 274 || size == 273)) ||
         (field == "p751" && (size == 335 || size == 331));
}

// Zero if the line has no scalar.
size_t values_before_scalar(LineParser parser) {
  size_t count = 0;
  for (; !starts_with_0x(parser); count++) {
    if (parser.at_end()) return 0;
    parser.word("");
  }
  return count;
}

// Its three abscissas, end to end or as three values. Empty for the field's own.
SecretBytes read_basis(LineParser& parser) {
  if (parser.skip('-')) return {};
  const size_t values = values_before_scalar(parser);
  if (values == 2 || values > 3) {
    throw BadLine("a basis is one value or three, and the line has " + std::to_string(values) +
                  " before its scalar");
  }
  SecretBytes basis = parser.hex("the basis");
  const size_t size = basis.size();
  for (size_t i = 1; i < values; i++) {
    const SecretBytes more = parser.hex("the basis");
    if (more.size() != size) throw BadLine("the three values of the basis differ in length");
    basis.insert(basis.end(), more.begin(), more.end());
  }
  return basis;
}

// Adds the line's item to the request, or throws BadLine and leaves the request as it was.
void add_chain_item(LineParser parser, Request& request) {
  if (request.operation == Operation::kDecompress) {
    const SecretBytes compressed = parser.hex("the compressed basis");
    parser.finish();
    if (has_size_of_sike(request.set, compressed.size())) {
      throw BadLine("the compressed basis has " + std::to_string(compressed.size()) +
                    " bytes, like a compressed key of SIKE, which is another format than Warpside's");
    }
    request.curves.emplace_back(compressed.begin(), compressed.end());
    return;
  }
  const bool walks = request.operation != Operation::kCompress;
  const SecretBytes basis = walks ? read_basis(parser) : SecretBytes();
  SecretBytes scalar = read_number(parser, "the scalar");
  SecretBytes points;
  while (walks && !parser.at_end()) {
    const SecretBytes more = parser.hex("a point");
    points.insert(points.end(), more.begin(), more.end());
  }
  parser.finish();
  request.secrets.push_back(std::move(scalar));
  if (!walks) return;
  request.curves.emplace_back(basis.begin(), basis.end());
  request.points.push_back(std::move(points));
}

}  // namespace

bool evaluate_chain_lines(const JobOptions& job, const ChainOptions& options) {
  Session session(job.target);
  const Request common{.set = job.set,
                       .operation = job.operation,
                       .degree = options.degree,
                       .split_prime = options.split_prime};
  // An empty call finds what is wrong with the options before any line is read.
  require(session.run(common).status);
  if (job.operation == Operation::kChain || job.operation == Operation::kDual) make_output_private();

  Pipeline::Columns columns{&Result::points};
  if (job.operation == Operation::kCompress) columns = {&Result::curve};
  if (job.operation == Operation::kChain) columns.insert(columns.begin(), &Result::j_invariant);
  if (options.codomain) columns.insert(columns.begin(), &Result::curve);
  Progress progress(job.set, 0);
  return Pipeline(session, progress, columns).run_lines(common, add_chain_item);
}

bool print_fields(const Target& target, bool with_bases) {
  SecretText text;
  const auto row = [&](const auto& name, const auto& bits, const auto& element, const auto& compressed,
                       const auto& even, const auto& odd) {
    append(text,
           fmt::format("{:5}  {:>4}  {:>7}  {:>10}  {:5}  {}\n", name, bits, element, compressed, even, odd));
  };
  if (!with_bases) row("FIELD", "BITS", "ELEMENT", "COMPRESSED", "EVEN", "ODD");
  for (const FieldInfo& field : target.server.empty() ? list_fields() : connect(target)->fields()) {
    if (!with_bases) {
      row(field.name, field.prime_bits, fmt::format("{} B", field.element_bytes),
          field.compressed_bytes > 0 ? fmt::format("{} B", field.compressed_bytes) : "-", field.even_degree,
          field.odd_degree);
      continue;
    }
    for (const auto& [degree, basis] :
         {std::pair{field.even_degree, field.even_basis}, {field.odd_degree, field.odd_basis}}) {
      append(text, field.name + " " + degree + " ");
      append_hex(text, basis);
      append(text, "\n");
    }
  }
  write_output(text);
  return true;
}

}  // namespace warpside::cli
