// Translates between the engine's requests and the messages of each method, in both directions.
#pragma once

#include <grpcpp/support/status.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "warpside/request.h"
#include "warpside/v1/warpside.pb.h"

namespace warpside::wire {

// The limit of a request or a response: more than a full call of the largest set needs.
inline constexpr int kMaxMessageBytes = 9 << 20;

grpc::Status to_grpc(const Status& status);
Status from_grpc(const grpc::Status& status);

v1::ItemCode item_code(Code code);
Status from_item_status(const v1::ItemStatus& status);

// Zeroes every bytes field, since protobuf frees its strings as they are.
void wipe_message(const google::protobuf::Message& message);

// Wipes the message. Gives nothing if it holds no call.
std::optional<Request> take_stream_request(v1::StreamRequest& message);
v1::StreamResponse stream_response(uint64_t id, v1::StreamRequest::CallCase method, const Response& response);

template <class To, class From>
To copy_bytes(const From& from) {
  return To(from.begin(), from.end());
}

// Assigning from iterators would go through a temporary string, which nothing wipes.
inline void assign(std::string& to, std::span<const uint8_t> from) {
  to.assign(reinterpret_cast<const char*>(from.data()), from.size());
}

// The methods give the same lists and values different names. These find them, or give null.

template <class Message>
std::string* set_of(Message& message) {
  if constexpr (requires { message.set(); }) {
    return message.mutable_set();
  } else {
    return message.mutable_field();
  }
}

template <class Message>
google::protobuf::RepeatedPtrField<std::string>* secrets_of([[maybe_unused]] Message& message) {
  if constexpr (requires { message.private_keys(); }) return message.mutable_private_keys();
  if constexpr (requires { message.exponents(); }) return message.mutable_exponents();
  if constexpr (requires { message.scalars(); }) return message.mutable_scalars();
  return nullptr;
}

template <class Message>
google::protobuf::RepeatedPtrField<std::string>* curves_of([[maybe_unused]] Message& message) {
  if constexpr (requires { message.public_keys(); }) return message.mutable_public_keys();
  if constexpr (requires { message.curves(); }) return message.mutable_curves();
  if constexpr (requires { message.bases(); }) return message.mutable_bases();
  return nullptr;
}

template <class Message>
std::string* curve_of([[maybe_unused]] Message& result) {
  if constexpr (requires { result.public_key(); }) return result.mutable_public_key();
  if constexpr (requires { result.shared_secret(); }) return result.mutable_shared_secret();
  if constexpr (requires { result.curve(); }) return result.mutable_curve();
  if constexpr (requires { result.compressed(); }) return result.mutable_compressed();
  return nullptr;
}

// One entry over the limit is enough to have the call refused.
template <class Entry>
void take_list(const google::protobuf::RepeatedPtrField<std::string>* from, std::vector<Entry>& to) {
  for (int i = 0; from != nullptr && i < from->size() && to.size() <= kMaxItemsPerCall; i++) {
    to.push_back(copy_bytes<Entry>(from->Get(i)));
  }
}

// Wipes the message.
template <class Message>
Request take_request(Operation operation, Message& message) {
  Request request{.set = *set_of(message), .operation = operation};
  if constexpr (requires { message.degree(); }) request.degree = message.degree();
  if constexpr (requires { message.points(); }) {
    take_list(&message.points(), request.points);
    request.split_prime = message.split_prime();
  }
  take_list(secrets_of(message), request.secrets);
  take_list(curves_of(message), request.curves);
  if constexpr (requires { message.count(); }) request.count = message.count();
  if constexpr (requires { message.bounds(); })
    request.bounds.assign(message.bounds().begin(), message.bounds().end());
  if constexpr (requires { message.shake256(); }) request.shake256 = message.shake256();
  if constexpr (requires { message.key_name(); }) request.held_key = message.key_name();
  wipe_message(message);
  return request;
}

// Requires a request that passed check_form.
template <class Message>
void put_request(const Request& request, Message& message) {
  *set_of(message) = request.set;
  if constexpr (requires { message.degree(); }) message.set_degree(request.degree);
  if constexpr (requires { message.points(); }) {
    for (const SecretBytes& points : request.points) assign(*message.add_points(), points);
    message.set_split_prime(request.split_prime);
  }
  if (auto* secrets = secrets_of(message)) {
    for (const SecretBytes& secret : request.secrets) assign(*secrets->Add(), secret);
  }
  if (auto* curves = curves_of(message)) {
    for (const Bytes& curve : request.curves) assign(*curves->Add(), curve);
  }
  if constexpr (requires { message.count(); }) message.set_count(request.count);
  if constexpr (requires { message.bounds(); })
    message.mutable_bounds()->Add(request.bounds.begin(), request.bounds.end());
  if constexpr (requires { message.shake256(); }) message.set_shake256(request.shake256);
  if constexpr (requires { message.key_name(); }) message.set_key_name(request.held_key);
}

// Wipes the message.
template <class Message>
Response take_response(Message& message) {
  Response response;
  if constexpr (requires { message.held_public_key(); })
    response.held_public_key = copy_bytes<Bytes>(message.held_public_key());
  for (auto& item : *message.mutable_results()) {
    Result& result = response.results.emplace_back(Result{from_item_status(item.status())});
    if constexpr (requires { item.private_key(); })
      result.private_key = copy_bytes<SecretBytes>(item.private_key());
    if constexpr (requires { item.j_invariant(); })
      result.j_invariant = copy_bytes<SecretBytes>(item.j_invariant());
    if constexpr (requires { item.points(); }) result.points = copy_bytes<SecretBytes>(item.points());
    if (const std::string* curve = curve_of(item)) result.curve = copy_bytes<SecretBytes>(*curve);
  }
  wipe_message(message);
  return response;
}

template <class Message>
void put_response(const Response& response, Message& message) {
  if constexpr (requires { message.held_public_key(); })
    assign(*message.mutable_held_public_key(), response.held_public_key);
  for (const Result& result : response.results) {
    auto& item = *message.add_results();
    item.mutable_status()->set_code(item_code(result.status.code));
    item.mutable_status()->set_message(result.status.message);
    if constexpr (requires { item.private_key(); }) assign(*item.mutable_private_key(), result.private_key);
    if constexpr (requires { item.j_invariant(); }) assign(*item.mutable_j_invariant(), result.j_invariant);
    if constexpr (requires { item.points(); }) assign(*item.mutable_points(), result.points);
    if (std::string* curve = curve_of(item)) assign(*curve, result.curve);
  }
}

}  // namespace warpside::wire
