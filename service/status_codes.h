// What each Code is called in gRPC, in an item's status and in the metrics.
#pragma once

#include <grpcpp/support/status.h>

#include <optional>
#include <string_view>
#include <vector>

#include "warpside/status.h"
#include "warpside/v1/warpside.pb.h"

namespace warpside::wire {

struct CodeNames {
  std::string_view label{};                   // in the metrics
  std::optional<grpc::StatusCode> of_call{};  // if a whole call can end with it
  std::optional<v1::ItemCode> of_item{};      // if an item can
  bool is_refusal = false;                    // The call was turned away before any work.
};

CodeNames names_of(Code code);
const std::vector<Code>& all_codes();

grpc::Status to_grpc(const Status& status);
// A code that the server never gives is gRPC's own, and becomes kUnavailable.
Status from_grpc(const grpc::Status& status);

void to_item_status(const Status& status, v1::ItemStatus& message);
// A missing or unknown code becomes kDeviceFailure.
Status from_item_status(const v1::ItemStatus& message);

}  // namespace warpside::wire
