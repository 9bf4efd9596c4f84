// The commands of isogeny chains.
#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/io.h"
#include "cli/line_values.h"
#include "cli/pipeline.h"

namespace warpside::cli {
namespace {

// Adds the line's item to the request, or throws BadLine and leaves the request as it was.
void add_item(LineParser parser, Request& request) {
  if (request.operation == Operation::kDecompress) {
    const SecretBytes compressed = parser.hex("the compressed basis");
    parser.finish();
    request.curves.emplace_back(compressed.begin(), compressed.end());
    return;
  }
  const bool walks = request.operation != Operation::kCompress;
  const SecretBytes basis = !walks || parser.skip('-') ? SecretBytes() : parser.hex("the basis");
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
  return Pipeline(session, progress, columns).run_lines(common, add_item);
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
