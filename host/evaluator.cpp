#include "warpside/evaluator.h"

#include <memory>
#include <utility>

namespace warpside {
namespace {

Bytes as_public(const SecretBytes& bytes) { return {bytes.begin(), bytes.end()}; }

// Each goes straight into the list that wipes it.
Curves as_curves(ByteList list) {
  Curves curves;
  for (const SecretBytes& curve : std::move(list).release()) curves.emplace_back(curve.begin(), curve.end());
  return curves;
}

Request request_for(Operation operation, std::string_view set, ByteList secrets, ByteList curves) {
  return {.set = std::string(set),
          .operation = operation,
          .secrets = std::move(secrets).release(),
          .curves = as_curves(std::move(curves))};
}

Request action_request(Operation operation, std::string_view set, VectorList exponents, ByteList curves) {
  Request request = request_for(operation, set, std::move(exponents.bytes), std::move(curves));
  request.wide_exponents = exponents.is_wide;
  return request;
}

Request request_for(Operation operation, ChainInput input) {
  Request request = request_for(operation, input.field, std::move(input.scalars), std::move(input.bases));
  request.degree = std::move(input.degree);
  request.points = std::move(input.points).release();
  request.split_prime = input.split_prime;
  return request;
}

template <class Typed>
std::vector<Typed> call(Evaluator& evaluator, Request request, const CallOptions& options,
                        Typed (*convert)(Result)) {
  request.deadline = options.deadline;
  request.stop = options.stop;
  request.client = options.client;
  Response response = evaluator.run(std::move(request));
  if (!response.status.ok()) throw CallError(std::move(response.status));
  std::vector<Typed> results;
  results.reserve(response.results.size());
  for (Result& result : response.results) results.push_back(convert(std::move(result)));
  return results;
}

KeyPair to_key_pair(Result result) {
  return {std::move(result.status), std::move(result.private_key), as_public(result.curve)};
}

PublicKey to_public_key(Result result) { return {std::move(result.status), as_public(result.curve)}; }

Status to_status(Result result) { return std::move(result.status); }

SharedSecret to_shared_secret(Result result) { return {std::move(result.status), std::move(result.curve)}; }

ActedCurve to_acted_curve(Result result) { return {std::move(result.status), std::move(result.curve)}; }

ChainImage to_chain_image(Result result) {
  return {std::move(result.status), std::move(result.curve), std::move(result.j_invariant),
          std::move(result.points)};
}

CompressedBasis to_compressed(Result result) { return {std::move(result.status), std::move(result.curve)}; }

DecompressedBasis to_decompressed(Result result) {
  return {std::move(result.status), std::move(result.points)};
}

}  // namespace

ByteList::ByteList(std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) push_back(entry);
}

ByteList::ByteList(const std::vector<Bytes>& entries) {
  for (const Bytes& entry : entries) push_back(entry);
}

VectorList::VectorList(const std::vector<ExponentVector>& vectors) : is_wide(true) {
  for (const ExponentVector& vector : vectors) {
    const auto* first = reinterpret_cast<const uint8_t*>(vector.data());
    bytes.push_back(SecretBytes(first, first + sizeof(int16_t) * vector.size(), vector.get_allocator()));
  }
}

std::vector<KeyPair> Evaluator::generate(std::string_view set, size_t count, const CallOptions& options) {
  return call(*this, {.set = std::string(set), .operation = Operation::kGenerate, .count = count}, options,
              to_key_pair);
}

std::vector<PublicKey> Evaluator::public_keys(std::string_view set, ByteList private_keys,
                                              const CallOptions& options) {
  return call(*this, request_for(Operation::kPublicKey, set, std::move(private_keys), {}), options,
              to_public_key);
}

std::vector<Status> Evaluator::validate(std::string_view set, ByteList public_keys,
                                        const CallOptions& options) {
  return call(*this, request_for(Operation::kValidate, set, {}, std::move(public_keys)), options, to_status);
}

std::vector<SharedSecret> Evaluator::derive(std::string_view set, ByteList private_keys, ByteList peers,
                                            const CallOptions& options) {
  Request request = request_for(Operation::kDerive, set, std::move(private_keys), std::move(peers));
  return call(*this, std::move(request), options, to_shared_secret);
}

std::vector<SharedSecret> Evaluator::derive_shake256(std::string_view set, ByteList private_keys,
                                                     ByteList peers, const CallOptions& options) {
  Request request = request_for(Operation::kDerive, set, std::move(private_keys), std::move(peers));
  request.shake256 = true;
  return call(*this, std::move(request), options, to_shared_secret);
}

std::vector<ActedCurve> Evaluator::act(std::string_view set, VectorList exponents, ByteList curves,
                                       std::vector<uint32_t> bounds, const CallOptions& options) {
  Request request = action_request(Operation::kAct, set, std::move(exponents), std::move(curves));
  request.bounds = std::move(bounds);
  return call(*this, std::move(request), options, to_acted_curve);
}

std::vector<ActedCurve> Evaluator::act_public_vartime(std::string_view set, VectorList exponents,
                                                      ByteList curves, const CallOptions& options) {
  Request request =
      action_request(Operation::kActPublicVartime, set, std::move(exponents), std::move(curves));
  return call(*this, std::move(request), options, to_acted_curve);
}

std::vector<ActedCurve> Evaluator::twist(std::string_view set, ByteList curves, const CallOptions& options) {
  return call(*this, request_for(Operation::kTwist, set, {}, std::move(curves)), options, to_acted_curve);
}

std::vector<ChainImage> Evaluator::chain(ChainInput input, const CallOptions& options) {
  return call(*this, request_for(Operation::kChain, std::move(input)), options, to_chain_image);
}

std::vector<ChainImage> Evaluator::dual(ChainInput input, const CallOptions& options) {
  return call(*this, request_for(Operation::kDual, std::move(input)), options, to_chain_image);
}

std::vector<CompressedBasis> Evaluator::compress(std::string_view field, std::string_view degree,
                                                 ByteList scalars, const CallOptions& options) {
  Request request = request_for(Operation::kCompress, field, std::move(scalars), {});
  request.degree = degree;
  return call(*this, std::move(request), options, to_compressed);
}

std::vector<DecompressedBasis> Evaluator::decompress(std::string_view field, std::string_view degree,
                                                     ByteList compressed, const CallOptions& options) {
  Request request = request_for(Operation::kDecompress, field, {}, std::move(compressed));
  request.degree = degree;
  return call(*this, std::move(request), options, to_decompressed);
}

Response Evaluator::run(Request request) { return run_async(std::move(request)).get(); }

std::future<Response> Evaluator::run_async(Request request) {
  const auto promise = std::make_shared<std::promise<Response>>();  // A Callback must be copyable.
  std::future<Response> response = promise->get_future();
  submit(std::move(request), [promise](Response done) { promise->set_value(std::move(done)); });
  return response;
}

}  // namespace warpside
