#include "cli/commands.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <utility>

#include "cli/io.h"
#include "cli/line_values.h"
#include "cli/pipeline.h"
#include "service/client.h"

namespace warpside::cli {
namespace {

// Everything that the calls of a command have in common.
Request common_request(const JobOptions& options) {
  Request request{.set = options.set,
                  .operation = options.operation,
                  .bounds = options.bounds,
                  .shake256 = options.shake256,
                  .held_key = options.held_key};
  if (options.private_key_file) request.secrets.push_back(read_private_key_file(*options.private_key_file));
  if (options.peer) {
    LineParser parser(*options.peer);
    const SecretBytes peer = parser.hex("the value of --peer");
    request.curves.emplace_back(peer.begin(), peer.end());
    if (!parser.at_end()) throw std::runtime_error("--peer takes one key");
  }
  return request;
}

// Adds the line's item to the request, or throws BadLine and leaves the request as it was.
void add_item(const JobOptions& options, const SetInfo& set, LineParser parser, Request& request) {
  std::optional<SecretBytes> secret;
  std::optional<SecretBytes> curve;
  if (options.operation == Operation::kPublicKey) {
    secret = parser.hex("the private key");
  } else if (options.operation == Operation::kValidate) {
    curve = parser.hex("the public key");
  } else if (options.operation == Operation::kDerive) {
    if (!options.private_key_file && options.held_key.empty()) secret = parser.hex("the private key");
    if (!options.peer) curve = parser.hex("the peer's key");
  } else {
    secret = read_exponents(parser);
    curve = parser.at_end() ? SecretBytes(set.public_key_bytes) : parser.hex("the curve");
  }
  parser.finish();
  if (secret) request.secrets.push_back(std::move(*secret));
  if (curve) request.curves.emplace_back(curve->begin(), curve->end());
}

}  // namespace

const std::map<std::string, Operation>& operations() {
  static const std::map<std::string, Operation> by_name{
      {"keygen", Operation::kGenerate},   {"pubkey", Operation::kPublicKey},
      {"validate", Operation::kValidate}, {"derive", Operation::kDerive},
      {"act", Operation::kAct},           {"act-public-vartime", Operation::kActPublicVartime}};
  return by_name;
}

bool print_sets(const Target& target) {
  const std::vector<SetInfo> sets = target.server.empty() ? list_sets() : connect(target)->sets();
  size_t name_width = 0;
  size_t origin_width = 0;
  for (const SetInfo& set : sets) {
    name_width = std::max(name_width, set.name.size());
    origin_width = std::max(origin_width, set.compatible_with.size());
  }
  SecretText text;
  const auto row = [&](const auto& name, const auto& bits, const auto& private_bytes,
                       const auto& public_bytes, const auto& keys, const auto& origin, const auto& security) {
    append(text, fmt::format("{:{}}  {:>4}  {:>7}  {:>6}  {:7}  {:{}}  {}\n", name, name_width, bits,
                             private_bytes, public_bytes, keys, origin, origin_width, security));
  };
  row("SET", "BITS", "PRIVATE", "PUBLIC", "KEYS", "COMPATIBLE WITH", "QUANTUM SECURITY");
  for (const SetInfo& set : sets) {
    row(set.name, set.prime_bits, fmt::format("{} B", set.private_key_bytes),
        fmt::format("{} B", set.public_key_bytes), fmt::format("2^{:.1f}", set.log2_keys),
        set.compatible_with, set.security);
  }
  write_output(text);
  return true;
}

bool generate_keys(const JobOptions& options) {
  Session session(options.target);
  Request request{.set = named_set(session.sets, options.set).name, .operation = Operation::kGenerate};
  make_output_private();
  Progress progress("keygen", options.count);
  Pipeline pipeline(session, progress, {&Result::private_key, &Result::curve});
  for (size_t done = 0; done < options.count; done += request.count) {
    request.count = std::min(pipeline.chunk_size(), options.count - done);
    pipeline.push({request, std::vector<std::string>(request.count)});
  }
  return pipeline.finish();
}

bool evaluate_lines(const JobOptions& options) {
  Session session(options.target);
  const SetInfo& set = named_set(session.sets, options.set);
  const Request common = common_request(options);
  // An empty call finds what is wrong with the options before any line is read.
  const Response empty = session.run({.set = set.name,
                                      .operation = common.operation,
                                      .bounds = common.bounds,
                                      .shake256 = common.shake256,
                                      .held_key = common.held_key});
  require(empty.status);
  if (options.operation == Operation::kDerive || options.operation == Operation::kAct) make_output_private();

  Progress progress(set.name, 0);
  const auto columns =
      options.operation == Operation::kValidate ? Pipeline::Columns{} : Pipeline::Columns{&Result::curve};
  return Pipeline(session, progress, columns, empty.held_public_key)
      .run_lines(common,
                 [&](LineParser parser, Request& request) { add_item(options, set, parser, request); });
}

}  // namespace warpside::cli
