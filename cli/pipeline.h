// Keeps an evaluator busy with a stream of calls, and prints their results in order, in bounded memory.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "cli/progress.h"
#include "cli/session.h"
#include "service/text.h"

namespace warpside::cli {

// Consecutive lines of output. Those without an error are the items of the request.
struct Chunk {
  Request request;
  std::vector<std::string> errors;  // one for each line
};

class Pipeline {
 public:
  // The parts of a result to print, as far as it has them. Without any, it prints valid or invalid.
  using Columns = std::vector<SecretBytes Result::*>;

  // Lines that a held key answers fail once its public key is no longer the one given.
  Pipeline(Session& session, Progress& progress, Columns columns, Bytes held_public_key = {});
  ~Pipeline();

  // The lines that a chunk should have at most.
  [[nodiscard]] size_t chunk_size() const;

  // Waits while too much is in flight. Throws if printing has failed.
  void push(Chunk chunk);
  // Waits for everything to be printed. Returns whether every line succeeded.
  bool finish();

  // Does both for every line of standard input. add_item(line, request) adds the line's item to a copy
  // of `common`, or throws BadLine and leaves it as it was.
  bool run_lines(const Request& common, const std::function<void(LineParser, Request&)>& add_item);

 private:
  struct InFlight {
    Chunk chunk;
    std::future<Response> response;  // none if every line has an error
  };

  [[nodiscard]] size_t window() const;
  void print_in_order();
  void print(InFlight& call);
  void stop_printer();

  Session& session_;
  Progress& progress_;
  const Columns columns_;
  const Bytes held_public_key_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<InFlight> in_flight_;
  size_t lines_in_flight_ = 0;
  bool closed_ = false;
  bool all_succeeded_ = true;
  std::exception_ptr failure_;
  std::thread printer_;
};

}  // namespace warpside::cli
