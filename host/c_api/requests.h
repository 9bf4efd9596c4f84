// From a request of C's to the engine's.
#pragma once

#include "host/c_api/buffers.h"

namespace warpside::c_api {

// Refuses what only C can get wrong: pointers, the operation, and the sizes of lists and buffers.
Status check_request(const warpside_request& request, const warpside_results& results);

// Cuts a checked request into requests of the engine's, from its first item on.
class RequestReader {
 public:
  explicit RequestReader(const warpside_request& request)
      : request_(request), secrets_(request.secrets), curves_(request.curves), points_(request.points) {}

  Request next(size_t items);

 private:
  warpside_request request_;
  ListReader secrets_;
  ListReader curves_;
  ListReader points_;
};

}  // namespace warpside::c_api
