// The functions of warpside.h that compute.
#include <new>

#include "host/c_api/long_call.h"
#include "host/c_api/statuses.h"

using warpside::c_api::LongCall;

struct warpside_call : LongCall {  // NOLINT(readability-identifier-naming): C's name
  using LongCall::LongCall;
};

namespace {

// A request of zeros is refused for its name.
template <class T>
T or_zeros(const T* pointer) {
  return pointer != nullptr ? *pointer : T{};
}

warpside_code run(warpside_engine* engine, const char* set, warpside_operation operation, size_t items,
                  warpside_list secrets, warpside_list curves, warpside_buffer private_keys,
                  warpside_buffer results, warpside_status* statuses) {
  warpside_request request{};
  request.set = set;
  request.operation = operation;
  request.items = items;
  request.secrets = secrets;
  request.curves = curves;
  const warpside_results to{statuses, private_keys, results, {}, {}, nullptr};
  return warpside_run(engine, &request, &to);
}

}  // namespace

warpside_code warpside_run(warpside_engine* engine, const warpside_request* request,
                           const warpside_results* results) {
  LongCall call(engine, or_zeros(request), or_zeros(results));
  while (!call.wait_until(LongCall::Clock::now() + std::chrono::hours(1))) {
  }
  return call.end();
}

warpside_call* warpside_start(warpside_engine* engine, const warpside_request* request,
                              const warpside_results* results) {
  auto* call = new (std::nothrow) warpside_call(engine, or_zeros(request), or_zeros(results));
  if (call == nullptr) {
    const warpside_status status{WARPSIDE_OVERLOADED, "there is no memory for the call"};
    warpside::c_api::ResultWriter writer(or_zeros(results));
    writer.fail(0, or_zeros(request).items, status);
    writer.end(status);
  }
  return call;
}

bool warpside_wait(warpside_call* call, uint32_t milliseconds, size_t* items_done) {
  const bool is_over =
      call == nullptr || call->wait_until(LongCall::Clock::now() + std::chrono::milliseconds(milliseconds));
  if (items_done != nullptr) *items_done = call != nullptr ? call->items_done() : 0;
  return is_over;
}

warpside_code warpside_end(warpside_call* call) {
  const std::unique_ptr<warpside_call> owned(call);
  return call != nullptr ? call->end() : WARPSIDE_OVERLOADED;
}

warpside_code warpside_generate(warpside_engine* engine, const char* set, warpside_buffer private_keys,
                                warpside_buffer public_keys, warpside_status* statuses) {
  return run(engine, set, WARPSIDE_GENERATE, private_keys.count, {}, {}, private_keys, public_keys, statuses);
}

warpside_code warpside_public_keys(warpside_engine* engine, const char* set, warpside_list private_keys,
                                   warpside_buffer public_keys, warpside_status* statuses) {
  return run(engine, set, WARPSIDE_PUBLIC_KEYS, public_keys.count, private_keys, {}, {}, public_keys,
             statuses);
}

warpside_code warpside_validate(warpside_engine* engine, const char* set, warpside_list public_keys,
                                warpside_status* statuses) {
  return run(engine, set, WARPSIDE_VALIDATE, public_keys.count, {}, public_keys, {}, {}, statuses);
}

warpside_code warpside_derive(warpside_engine* engine, const char* set, warpside_list private_keys,
                              warpside_list peers, warpside_buffer secrets, warpside_status* statuses) {
  return run(engine, set, WARPSIDE_DERIVE, secrets.count, private_keys, peers, {}, secrets, statuses);
}
