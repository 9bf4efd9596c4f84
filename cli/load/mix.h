// The calls of a load test, drawn from a few inputs whose results this process has computed.
#pragma once

#include <mutex>
#include <random>
#include <string>
#include <vector>

#include "cli/load/load.h"
#include "service/remote.h"

namespace warpside::cli {

class Mix {
 public:
  // Throws std::runtime_error.
  Mix(const LoadOptions& options, const Remote& server);

  // Identifies a call: its items are the entry's inputs from `first` on, round and round.
  struct Choice {
    size_t entry;
    size_t first;
  };
  Choice choose(std::mt19937_64& random);
  [[nodiscard]] Request request(Choice choice) const;

  // Thread safe. A fresh key pair has no known answer, so the first few are kept for wrong_key_pairs.
  bool is_right(Choice choice, const Response& response);
  size_t wrong_key_pairs();

 private:
  struct Entry {
    Request inputs;
    std::vector<Result> expected{};
    std::vector<Result> key_pairs{};
  };

  Entry prepare(const SetInfo& set, Operation operation, const Bytes& held_public_key);

  size_t call_size_;
  std::string held_key_;
  Engine local_{{.defer_gpus = true}};
  std::vector<Entry> entries_;
  std::discrete_distribution<size_t> weights_;
  std::mutex mutex_;
};

}  // namespace warpside::cli
