// Translates between the engine's requests and the messages of each method, as methods.h describes them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "service/methods.h"
#include "service/status_codes.h"
#include "warpside/request.h"

namespace warpside::wire {

// The limit of a request or a response: more than a full call of the largest set needs, which is
// nearly 1,000 bytes for each key pair.
inline constexpr int kMaxMessageBytes = 16 << 20;

// Zeroes every bytes field, since protobuf frees its strings as they are.
void wipe_message(const google::protobuf::Message& message);

using BytesFields = google::protobuf::RepeatedPtrField<std::string>;
using NumberFields = google::protobuf::RepeatedField<uint32_t>;

// Copies a message's field to a member.
struct FromMessage {
  void operator()(const std::string* field, std::string& text) const { text = *field; }

  template <class Allocator>
  void operator()(const std::string* field, std::vector<uint8_t, Allocator>& bytes) const {
    bytes.assign(field->begin(), field->end());
  }

  // One entry over the limit is enough to have the call refused.
  template <class Entry>
  void operator()(const BytesFields* field, std::vector<Entry>& list) const {
    list.resize(std::min<size_t>(field->size(), kMaxItemsPerCall + 1));
    for (size_t i = 0; i < list.size(); i++) (*this)(&field->Get(static_cast<int>(i)), list[i]);
  }

  void operator()(const NumberFields* field, std::vector<uint32_t>& list) const {
    list.assign(field->begin(), field->end());
  }

  template <class Number>
  void operator()(const auto& message, auto getter, auto /*setter*/, Number& number) const {
    number = static_cast<Number>((message.*getter)());
  }
};

// Copies a member to an empty field of a message.
struct ToMessage {
  void operator()(std::string* field, const std::string& text) const { *field = text; }

  // Assigning from iterators would go through a temporary string, which nothing wipes.
  void operator()(std::string* field, std::span<const uint8_t> bytes) const {
    field->assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }

  template <class Entry>
  void operator()(BytesFields* field, const std::vector<Entry>& list) const {
    for (const Entry& entry : list) (*this)(field->Add(), entry);
  }

  void operator()(NumberFields* field, const std::vector<uint32_t>& list) const {
    field->Add(list.begin(), list.end());
  }

  void operator()(auto& message, auto /*getter*/, auto setter, auto number) const {
    (message.*setter)(number);
  }
};

// Wipes the message.
template <class M>
Request take_request(typename M::In& message) {
  Request request{.set = "", .operation = M::kOperation};
  M::map_request(FromMessage(), message, request);
  wipe_message(message);
  return request;
}

// Requires a request that passed check_form.
template <class M>
void put_request(const Request& request, typename M::In& message) {
  M::map_request(ToMessage(), message, request);
}

// Wipes the message.
template <class M>
Response take_response(typename M::Out& message) {
  Response response;
  M::map_response(FromMessage(), message, response);
  for (auto& item : *message.mutable_results())
    M::map_result(FromMessage(), item,
                  response.results.emplace_back(Result{from_item_status(item.status())}));
  wipe_message(message);
  return response;
}

template <class M>
void put_response(const Response& response, typename M::Out& message) {
  M::map_response(ToMessage(), message, response);
  for (const Result& result : response.results) {
    auto& item = *message.add_results();
    to_item_status(result.status, *item.mutable_status());
    M::map_result(ToMessage(), item, result);
  }
}

// Wipes the message. Gives nothing if it holds no call.
std::optional<Request> take_stream_request(v1::StreamRequest& message);
// The response must be a failure if there was no call.
v1::StreamResponse stream_response(uint64_t id, v1::StreamRequest::CallCase call, const Response& response);

}  // namespace warpside::wire
