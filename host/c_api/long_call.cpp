#include "host/c_api/long_call.h"

#include <algorithm>
#include <string>
#include <thread>
#include <utility>

#include "host/c_api/statuses.h"

namespace warpside::c_api {
namespace {

using namespace std::chrono_literals;

// Each worker has the next batch waiting when it ends one, even if the caller is slow to come back.
constexpr size_t kBatchesInFlight = 4;
// After the queue was full.
constexpr auto kPause = 2ms;
// Beyond this, the clock's count could overflow.
constexpr uint64_t kLongestTimeoutMs = uint64_t{1} << 40;

}  // namespace

LongCall::LongCall(warpside_engine* engine, const warpside_request& request,
                   const warpside_results& results) noexcept
    : engine_(engine), request_(request), reader_(request), writer_(results) {
  fail_if(guarded([&] { return begin(results); }));
}

Status LongCall::begin(const warpside_results& results) {
  if (engine_ == nullptr) return {Code::kBadRequest, "the engine is NULL"};
  if (!engine_->owner.is_this_one()) return OwningProcess::refusal();
  if (Status status = check_request(request_, results); !status.ok()) return status;
  if (request_.timeout_ms > 0)
    deadline_ = Clock::now() + std::chrono::milliseconds(std::min(request_.timeout_ms, kLongestTimeoutMs));
  shared_ = std::make_shared<Shared>();
  if (request_.items > 0) return submit_chunks();
  // The engine still says whether the rest of the request is right.
  return submit(shared_->chunks.emplace_back(Chunk{0, 0, reader_}), reader_);
}

Status LongCall::submit(Chunk& chunk, RequestReader& reader) {
  Request request = reader.next(chunk.count);
  if (request.items() != chunk.count) {
    if (Status status = request.check_form(); !status.ok()) return status;
    return {Code::kBadRequest,
            "the lists that the operation reads do not make " + std::to_string(request_.items) + " items"};
  }
  request.deadline = deadline_;
  request.stop = shared_->stop.get_token();
  chunk.is_submitted = true;
  engine_->engine.submit(std::move(request), [shared = shared_, &chunk](Response response) {
    {
      const std::lock_guard lock(shared->mutex);
      chunk.response = std::move(response);
    }
    shared->answered.notify_one();
  });
  return {};
}

Status LongCall::submit_chunks() {
  for (Chunk& refused : shared_->chunks) {
    if (refused.is_submitted) continue;
    RequestReader again = refused.reader;
    if (Status status = submit(refused, again); !status.ok()) return status;
  }
  const size_t batch = engine_->engine.info().batch_items;
  while (items_started_ < request_.items && items_started_ - items_done_ < kBatchesInFlight * batch) {
    const size_t count = std::min({request_.items - items_started_, batch, kMaxChainsPerCall});
    Chunk& chunk = shared_->chunks.emplace_back(Chunk{items_started_, count, reader_});
    items_started_ += count;
    if (Status status = submit(chunk, reader_); !status.ok()) return status;
  }
  return {};
}

// Returns why a chunk has failed as a whole, if one has.
Status LongCall::take_responses() {
  Status failure;
  for (auto chunk = shared_->chunks.begin(); chunk != shared_->chunks.end();) {
    std::unique_lock lock(shared_->mutex);
    std::optional<Response> response = std::exchange(chunk->response, std::nullopt);
    lock.unlock();
    if (response && response->status.ok()) {
      for (size_t i = 0; i < chunk->count; i++) writer_.write(chunk->first + i, response->results[i]);
      items_done_ += chunk->count;
      chunk = shared_->chunks.erase(chunk);
      continue;
    }
    if (response && response->status.code == Code::kQueueFull) {
      chunk->is_submitted = false;
    } else if (response && failure.ok()) {
      failure = std::move(response->status);
    }
    ++chunk;
  }
  return failure;
}

Status LongCall::run_until(Clock::time_point limit) {
  if (!engine_->owner.is_this_one()) return OwningProcess::refusal();
  const std::list<Chunk>& chunks = shared_->chunks;
  while (true) {
    if (Status status = take_responses(); !status.ok()) return status;
    is_over_ = chunks.empty() && items_done_ == request_.items;
    if (is_over_) return {};
    if (!std::ranges::all_of(chunks, &Chunk::is_submitted)) std::this_thread::sleep_for(kPause);
    if (Status status = submit_chunks(); !status.ok()) return status;
    if (Clock::now() >= limit) return {};
    std::unique_lock lock(shared_->mutex);
    shared_->answered.wait_until(lock, limit, [&] {
      return std::ranges::any_of(chunks, [](const Chunk& chunk) { return chunk.response.has_value(); });
    });
  }
}

bool LongCall::wait_until(Clock::time_point limit) noexcept {
  if (!is_over_) fail_if(guarded([&] { return run_until(limit); }));
  return is_over_;
}

void LongCall::fail_if(const warpside_status& status) noexcept {
  if (status.code == WARPSIDE_OK) return;
  status_ = status;
  is_over_ = true;
  writer_.fail(items_started_, request_.items - items_started_, status);
  if (shared_ == nullptr) return;
  for (const Chunk& chunk : shared_->chunks) writer_.fail(chunk.first, chunk.count, status);
  if (engine_->owner.is_this_one()) shared_->stop.request_stop();
}

warpside_code LongCall::end() noexcept {
  if (!is_over_) {
    fail_if(guarded([&]() -> Status {
      if (!engine_->owner.is_this_one()) return OwningProcess::refusal();
      if (Status status = take_responses(); !status.ok() || items_done_ == request_.items) return status;
      return {Code::kCancelled, "the call was cancelled"};
    }));
  }
  return writer_.end(status_);
}

}  // namespace warpside::c_api
