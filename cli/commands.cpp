#include "cli/commands.h"

#include <algorithm>
#include <utility>

#include "cli/exponent_text.h"
#include "cli/io.h"
#include "cli/line_values.h"
#include "cli/pipeline.h"

namespace warpside::cli {
namespace {

// Everything that the calls of a command have in common.
Request common_request(const JobOptions& options, const SetInfo& set) {
  Request request{.set = options.set,
                  .operation = options.operation,
                  .bounds = options.bounds,
                  .shake256 = options.shake256,
                  .held_key = options.held_key};
  // A server of release 0.2 tells no p, and takes one byte for each exponent.
  request.wide_exponents = !set.p.empty() && (options.operation == Operation::kAct ||
                                              options.operation == Operation::kActPublicVartime);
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
  } else if (options.operation == Operation::kTwist) {
    curve = parser.hex("the curve");
  } else if (options.operation == Operation::kDerive) {
    if (!options.private_key_file && options.held_key.empty()) secret = parser.hex("the private key");
    if (!options.peer) curve = parser.hex("the peer's key");
  } else {
    secret = read_vector(parser, set.primes);
    if (!request.wide_exponents) secret = narrowed(*secret);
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
      {"act", Operation::kAct},           {"act-public-vartime", Operation::kActPublicVartime},
      {"twist", Operation::kTwist}};
  return by_name;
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
  const Request common = common_request(options, set);
  // An empty call finds what is wrong with the options before any line is read.
  const Response empty = session.run({.set = set.name,
                                      .operation = common.operation,
                                      .bounds = common.bounds,
                                      .shake256 = common.shake256,
                                      .held_key = common.held_key});
  require(empty.status);
  if (options.operation == Operation::kDerive || options.operation == Operation::kAct ||
      options.operation == Operation::kTwist)
    make_output_private();

  Progress progress(set.name, 0);
  const auto columns =
      options.operation == Operation::kValidate ? Pipeline::Columns{} : Pipeline::Columns{&Result::curve};
  return Pipeline(session, progress, columns, empty.held_public_key)
      .run_lines(common,
                 [&](LineParser parser, Request& request) { add_item(options, set, parser, request); });
}

}  // namespace warpside::cli
