// The descriptions of methods.h, against the schema as protobuf's reflection gives it.
#include "service/wire.h"

#include <gtest/gtest.h>

#include <set>

#include "service/client.h"

namespace warpside::testing {
namespace {

namespace protobuf = google::protobuf;
using Field = protobuf::FieldDescriptor;

// Gives every field a value that no other has, and every list two entries.
// NOLINTNEXTLINE(misc-no-recursion): no message holds itself.
void fill(protobuf::Message& message, uint32_t& count) {
  const protobuf::Reflection& access = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); i++) {
    const Field* field = message.GetDescriptor()->field(i);
    const bool is_list = field->is_repeated();
    for (int entry = 0; entry < (is_list ? 2 : 1); entry++) {
      const std::string text = std::to_string(++count);
      switch (field->cpp_type()) {
        case Field::CPPTYPE_STRING:
          is_list ? access.AddString(&message, field, text) : access.SetString(&message, field, text);
          break;
        case Field::CPPTYPE_UINT32:
          is_list ? access.AddUInt32(&message, field, count) : access.SetUInt32(&message, field, count);
          break;
        case Field::CPPTYPE_UINT64:
          access.SetUInt64(&message, field, count);
          break;
        case Field::CPPTYPE_DOUBLE:
          access.SetDouble(&message, field, count + 0.5);
          break;
        case Field::CPPTYPE_BOOL:
          access.SetBool(&message, field, true);
          break;
        case Field::CPPTYPE_ENUM:
          access.SetEnumValue(&message, field, v1::ITEM_CODE_WRONG_ORDER);
          break;
        case Field::CPPTYPE_MESSAGE:
          fill(is_list ? *access.AddMessage(&message, field) : *access.MutableMessage(&message, field),
               count);
          break;
        default:
          FAIL() << "this test cannot fill " << field->full_name();
      }
    }
  }
}

template <class Message>
Message filled() {
  Message message;
  uint32_t count = 0;
  fill(message, count);
  return message;
}

void expect_same(const protobuf::Message& found, const protobuf::Message& expected) {
  EXPECT_EQ(found.DebugString(), expected.DebugString()) << expected.GetTypeName();
}

TEST(WireTest, EveryFieldSurvivesARoundTrip) {
  wire::for_each_method([]<class M>(M) {
    auto in = filled<typename M::In>();
    typename M::In in_again;
    wire::put_request<M>(wire::take_request<M>(in), in_again);
    expect_same(in_again, filled<typename M::In>());

    auto out = filled<typename M::Out>();
    typename M::Out out_again;
    wire::put_response<M>(wire::take_response<M>(out), out_again);
    expect_same(out_again, filled<typename M::Out>());
  });
}

template <class Message, class Info>
void check_listing(auto map, Message message = filled<Message>()) {
  Info info{};
  Message again;
  map(wire::FromMessage(), message, info);
  map(wire::ToMessage(), again, info);
  expect_same(again, message);
}

TEST(WireTest, EveryFieldOfAListingSurvivesARoundTrip) {
  check_listing<v1::ListSetsResponse::Set, SetInfo>([](auto&&... all) { wire::map_set(all...); });
  check_listing<v1::ListFieldsResponse::Field, FieldInfo>([](auto&&... all) { wire::map_field(all...); });
  check_listing<v1::HeldKey, HeldKeyInfo>([](auto&&... all) { wire::map_held_key(all...); });
  auto listing = filled<v1::ListSetsResponse>();
  listing.clear_sets();
  check_listing<v1::ListSetsResponse, EngineInfo>([](auto&&... all) { wire::map_engine(all...); }, listing);
}

TEST(WireTest, EveryMethodThatComputesIsDescribed) {
  std::set<std::string> described{"ListSets", "ListKeys", "GetPublicKey", "Stream", "ListFields"};
  wire::for_each_method([&]<class M>(M) {
    EXPECT_EQ(M::In::descriptor()->name(), std::string(M::kName) + "Request");
    EXPECT_TRUE(described.emplace(M::kName).second);
    wire::with_method(M::kOperation, [](auto found) { EXPECT_EQ(found.kName, M::kName); });
  });
  std::set<std::string> in_schema;
  for (const auto* file : {v1::ActRequest::descriptor()->file(), v1::ChainRequest::descriptor()->file()}) {
    for (int i = 0; i < file->service(0)->method_count(); i++)
      in_schema.emplace(file->service(0)->method(i)->name());
  }
  EXPECT_EQ(described, in_schema);
}

TEST(WireTest, AStreamAnswersEachCallInTheFieldOfItsName) {
  const protobuf::OneofDescriptor& calls = *v1::StreamRequest::descriptor()->FindOneofByName("call");
  for (int i = 0; i < calls.field_count(); i++) {
    v1::StreamRequest in;
    uint32_t count = 0;
    fill(*v1::StreamRequest::GetReflection()->MutableMessage(&in, calls.field(i)), count);
    EXPECT_EQ(wire::take_stream_request(in).value().set, "1");
    const v1::StreamResponse out = wire::stream_response(7, in.call_case(), {});
    EXPECT_EQ(out.id(), 7U);
    EXPECT_EQ(out.answer_case(),
              v1::StreamResponse::descriptor()->FindFieldByName(calls.field(i)->name())->number());
  }
}

TEST(WireTest, EveryItemCodeSurvivesARoundTrip) {
  const protobuf::EnumDescriptor& codes = *v1::ItemCode_descriptor();
  for (int i = 0; i < codes.value_count(); i++) {
    v1::ItemStatus status;
    status.set_code(static_cast<v1::ItemCode>(codes.value(i)->number()));
    if (status.code() == v1::ITEM_CODE_UNSPECIFIED) continue;
    v1::ItemStatus again;
    wire::to_item_status(wire::from_item_status(status), again);
    expect_same(again, status);
  }
}

TEST(WireTest, EveryCallKeepsItsGrpcCode) {
  for (const Code code : wire::all_codes()) {
    if (!wire::names_of(code).of_call) continue;
    const grpc::Status sent = wire::to_grpc({code, ""});
    EXPECT_EQ(wire::to_grpc(wire::from_grpc(sent)).error_code(), sent.error_code());
  }
}

TEST(WireTest, MessagesAreWipedOnceRead) {
  v1::DeriveSharedSecretsRequest request;
  request.add_private_keys(std::string(40, 'k'));
  EXPECT_EQ(wire::take_request<wire::DeriveSharedSecrets>(request).secrets,
            std::vector<SecretBytes>(1, SecretBytes(40, 'k')));
  EXPECT_EQ(request.private_keys(0), std::string(40, '\0'));

  v1::GenerateKeyPairsResponse response;
  response.add_results()->set_private_key(std::string(40, 'k'));
  EXPECT_FALSE(wire::take_response<wire::GenerateKeyPairs>(response).results.at(0).status.ok())
      << "a missing status is no success";
  EXPECT_EQ(response.results(0).private_key(), std::string(40, '\0'));
}

}  // namespace
}  // namespace warpside::testing
