#include "service/wire.h"

namespace warpside::wire {

// NOLINTNEXTLINE(misc-no-recursion): messages nest four deep.
void wipe_message(const google::protobuf::Message& message) {
  using Field = google::protobuf::FieldDescriptor;
  const auto* reflection = message.GetReflection();
  std::vector<const Field*> fields;
  reflection->ListFields(message, &fields);
  for (const Field* field : fields) {
    const bool repeated = field->is_repeated();
    for (int i = 0; i < (repeated ? reflection->FieldSize(message, field) : 1); i++) {
      if (field->type() == Field::TYPE_BYTES) {
        std::string unused;
        const std::string& bytes = repeated
                                       ? reflection->GetRepeatedStringReference(message, field, i, &unused)
                                       : reflection->GetStringReference(message, field, &unused);
        wipe(const_cast<char*>(bytes.data()), bytes.size());
      } else if (field->type() == Field::TYPE_MESSAGE) {
        wipe_message(repeated ? reflection->GetRepeatedMessage(message, field, i)
                              : reflection->GetMessage(message, field));
      }
    }
  }
}

std::optional<Request> take_stream_request(v1::StreamRequest& message) {
  std::optional<Request> request;
  with_method(message.call_case(),
              [&]<class M>(M) { request = take_request<M>(*(message.*M::kStreamIn)()); });
  return request;
}

v1::StreamResponse stream_response(uint64_t id, v1::StreamRequest::CallCase call, const Response& response) {
  v1::StreamResponse message;
  message.set_id(id);
  if (response.status.ok()) {
    with_method(call, [&]<class M>(M) { put_response<M>(response, *(message.*M::kStreamOut)()); });
  } else {
    message.mutable_failure()->set_code(to_grpc(response.status).error_code());
    message.mutable_failure()->set_message(response.status.message);
  }
  return message;
}

}  // namespace warpside::wire
