#include "service/dispatcher.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

namespace warpside {
namespace {

// Of a result, and then of its part of the answer.
constexpr size_t kBytesPerAction = 1536;
constexpr size_t kBytesPerChain = 4096;

// A longer name could be a secret that was sent in the wrong field.
constexpr size_t kLongestLoggedUnknownName = 32;

size_t memory_of_results(const Request& request) {
  const size_t items = request.items() <= kMaxItemsPerCall ? request.items() : 0;  // or else it is refused
  return items * (is_about_chains(request.operation) ? kBytesPerChain : kBytesPerAction);
}

// Byte by byte, since memcpy would leave the key in vector registers, which can spill to this thread's stack.
SecretBytes locked_copy(const SecretBytes& key) {
  SecretBytes copy(key.size(), locked_memory());
  volatile uint8_t* to = copy.data();
  for (size_t i = 0; i < key.size(); i++) to[i] = key[i];
  return copy;
}

}  // namespace

wire::MessageScan Dispatcher::receive(const Caller& caller, grpc::ByteBuffer& bytes,
                                      google::protobuf::Message& message, size_t overhead, Charge& charge) {
  wire::MessageScan scan;
  Status& status = scan.status;
  const size_t length = bytes.Length();
  // A handshake checks this too, but a connection or a resumed session can outlast the certificate.
  if (caller.expiry < std::chrono::system_clock::now()) {
    status = {Code::kCertificateExpired, "the client's certificate has expired"};
    refusals_.record(caller, "", status.message);
  }
  if (status.ok()) scan = wire::scan_message(*message.GetDescriptor(), bytes);
  if (status.ok()) status = charge.add(overhead + scan.memory);
  if (status.ok()) {
    status = wire::parse(bytes, message);
    scan.is_malformed = !status.ok();
  }
  bytes.Clear();
  if (status.ok()) connections_.note_message(caller, length);
  metrics_.record_refusal(status.code);
  return scan;
}

Status Dispatcher::find_key(const std::string& name, const Caller& caller,
                            std::shared_ptr<const HeldKey>& key) {
  key = keys_.find(name);
  if (key != nullptr && key->allows(caller)) return {};
  if (key == nullptr) {
    const bool is_short = name.size() <= kLongestLoggedUnknownName;
    refusals_.record(caller, is_short ? name : "(" + std::to_string(name.size()) + " bytes)",
                     "there is no such key");
  } else {
    refusals_.record(caller, name,
                     key->is_suspended ? "the key is suspended" : "the key does not list the caller");
  }
  return {Code::kKeyRefused, "the server holds no such key, or it is closed to this caller"};
}

Status Dispatcher::insert_held_key(Request& request, const Caller& caller, Bytes& public_key) {
  if (request.held_key.empty()) return {};
  if (Status status = request.check_form(); !status.ok()) return status;
  std::shared_ptr<const HeldKey> key;
  if (Status status = find_key(std::exchange(request.held_key, {}), caller, key); !status.ok()) return status;
  if (key->is_hashed_only && !request.shake256) {
    refusals_.record(caller, key->name, "the key gives only hashed secrets");
    return {Code::kKeyRefused, "the held key gives only hashed secrets: ask for shake256"};
  }
  if (!request.set.empty() && request.set != key->set)
    return {Code::kBadRequest, "the held key is of the set " + key->set};
  request.set = key->set;
  try {
    if (!request.curves.empty()) request.secrets.push_back(locked_copy(key->private_key));
  } catch (const std::runtime_error& error) {
    return {Code::kOverloaded, error.what()};
  }
  public_key = key->public_key;
  return {};
}

void Dispatcher::submit(Request request, const Caller& caller, Charge& charge, Evaluator::Callback done) {
  Bytes public_key;
  Status admitted = charge.add(memory_of_results(request));
  if (admitted.ok()) admitted = insert_held_key(request, caller, public_key);
  unanswered_++;
  auto answer = [this, operation = request.operation, start = std::chrono::steady_clock::now(),
                 public_key = std::move(public_key), done = std::move(done)](Response response) {
    if (response.status.ok()) response.held_public_key = public_key;
    metrics_.record_call(operation, response, std::chrono::steady_clock::now() - start);
    unanswered_--;
    done(std::move(response));
  };
  request.client = caller.name;
  admitted.ok() ? engine_.submit(std::move(request), std::move(answer)) : answer({admitted});
}

}  // namespace warpside
