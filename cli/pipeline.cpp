#include "cli/pipeline.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/curve_forms.h"
#include "cli/io.h"

namespace warpside::cli {
namespace {

void append_result(SecretText& text, const Pipeline::Columns& columns, const Result& result) {
  if (!result.status.ok()) {
    append(text, columns.empty() && result.status.blames_input() ? "invalid: " : "error: ");
    append(text, result.status.message);
  } else if (columns.empty()) {
    append(text, "valid");
  } else {
    for (const auto column : columns) {
      append(text, column == columns.front() || (result.*column).empty() ? "" : " ");
      append_hex(text, result.*column);
    }
  }
  append(text, "\n");
}

}  // namespace

Pipeline::Pipeline(Session& session, Progress& progress, Columns columns, Bytes held_public_key)
    : session_(session),
      progress_(progress),
      columns_(std::move(columns)),
      held_public_key_(std::move(held_public_key)),
      printer_([this] { print_in_order(); }) {}

Pipeline::~Pipeline() { stop_printer(); }

size_t Pipeline::chunk_size() const {
  const EngineInfo& info = session_.info();
  return std::min({info.batch_items, info.max_queue, size_t{1024}});
}

size_t Pipeline::window() const {
  const EngineInfo& info = session_.info();
  return std::min(4 * info.batch_items, info.max_queue);
}

void Pipeline::push(Chunk chunk) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || lines_in_flight_ + chunk.errors.size() <= window(); });
  if (failure_) std::rethrow_exception(failure_);
  lines_in_flight_ += chunk.errors.size();
  const bool has_items = std::ranges::find(chunk.errors, "") != chunk.errors.end();
  auto response = has_items ? session_.evaluator->run_async(chunk.request) : std::future<Response>();
  in_flight_.push_back({std::move(chunk), std::move(response)});
  changed_.notify_all();
}

bool Pipeline::finish() {
  stop_printer();
  if (failure_) std::rethrow_exception(failure_);
  return all_succeeded_;
}

bool Pipeline::run_lines(const Request& common, const std::function<void(LineParser, Request&)>& add_item) {
  LineReader reader(STDIN_FILENO, "standard input");
  Chunk chunk{common, {}};
  const auto send = [&] { push(std::exchange(chunk, {common, {}})); };
  while (reader.fill()) {
    const size_t most = chunk_size();
    while (const auto line = reader.next()) {
      std::string& message = chunk.errors.emplace_back();
      try {
        add_item(line->parser(), chunk.request);
      } catch (const BadLine& error) {
        message = error.what();
      }
      if (chunk.errors.size() >= most) send();
    }
    // The writer may be waiting for these answers before it writes more.
    if (!chunk.errors.empty()) send();
  }
  return finish();
}

void Pipeline::stop_printer() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }
  if (printer_.joinable()) printer_.join();
}

void Pipeline::print_in_order() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return closed_ || !in_flight_.empty(); });
    if (in_flight_.empty()) return;
    InFlight call = std::move(in_flight_.front());
    in_flight_.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      print(call);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    lines_in_flight_ -= call.chunk.errors.size();
    changed_.notify_all();
  }
}

void Pipeline::print(InFlight& call) {
  Response response;
  if (call.response.valid()) response = session_.retry_while_refused(call.chunk.request, call.response.get());
  if (response.status.ok() && response.held_public_key != held_public_key_)
    response.status = {Code::kKeyRefused, "the held key has been rotated since the command started"};
  if (response.status.ok()) explain_refused_curves(session_, call.chunk.request, response.results);

  SecretText text;
  size_t item = 0;
  for (const std::string& message : call.chunk.errors) {
    Result result{message.empty() ? response.status : Status{Code::kBadRequest, message}};
    if (result.status.ok()) result = std::move(response.results[item++]);
    all_succeeded_ = all_succeeded_ && result.status.ok();
    append_result(text, columns_, result);
  }
  write_output(text);
  // Results on the terminal show the progress themselves.
  if (isatty(STDOUT_FILENO) == 0) progress_.advance(call.chunk.errors.size());
}

}  // namespace warpside::cli
