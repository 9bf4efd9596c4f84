// A call of any number of items. It goes to the engine in chunks, a few at a time, so that its memory is
// bounded. Workers touch nothing of the caller's.
#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "host/c_api/engine.h"
#include "host/c_api/requests.h"

namespace warpside::c_api {

class LongCall {
 public:
  using Clock = std::chrono::steady_clock;

  LongCall(warpside_engine* engine, const warpside_request& request,
           const warpside_results& results) noexcept;

  // Returns whether it is over.
  bool wait_until(Clock::time_point limit) noexcept;
  [[nodiscard]] size_t items_done() const { return items_done_; }
  // Cancels what is left.
  warpside_code end() noexcept;

 private:
  struct Chunk {
    size_t first;
    size_t count;
    RequestReader reader;  // at its first item
    bool is_submitted = false;
    std::optional<Response> response{};
  };

  // What the workers' callbacks share with the caller. They may outlive the call.
  struct Shared {
    std::mutex mutex;  // for the responses
    std::condition_variable answered;
    std::list<Chunk> chunks;  // whose results are not yet written
    std::stop_source stop;
  };

  Status begin(const warpside_results& results);
  Status run_until(Clock::time_point limit);
  Status submit_chunks();
  Status submit(Chunk& chunk, RequestReader& reader);
  Status take_responses();
  void fail_if(const warpside_status& status) noexcept;

  warpside_engine* engine_;
  warpside_request request_;
  RequestReader reader_;
  ResultWriter writer_;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::shared_ptr<Shared> shared_;
  size_t items_started_ = 0;
  size_t items_done_ = 0;
  bool is_over_ = false;
  warpside_status status_{};
};

}  // namespace warpside::c_api
