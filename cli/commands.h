// The commands. Each returns whether all its lines succeeded, and throws if it cannot run at all.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/session.h"
#include "service/server.h"

namespace warpside::cli {

struct JobOptions {
  Target target;
  std::string set;
  Operation operation = Operation::kDerive;
  size_t count = 1;
  std::vector<uint32_t> bounds;
  bool shake256 = false;
  // Values that every line shares, and so leaves out.
  std::optional<std::string> private_key_file;
  std::optional<std::string> peer;
  std::string held_key;
};

struct ChainOptions {
  std::string degree;
  bool split_prime = false;
  bool codomain = false;
};

struct KeyFileOptions {
  std::string path;
  std::vector<std::string> allowed;
  bool is_hashed_only = false;
  std::string format;  // of an imported key
};

struct BenchOptions {
  std::string operation_name = "derive";
  size_t jobs = 256;
  size_t call_size = 0;
  size_t concurrency = 0;
  bool same_key = false;
  bool json = false;
  bool count_operations = false;
};

struct ConvertOptions {
  std::string set;
  std::string kind;
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> to_set;
};

struct ParamsOptions {
  std::optional<std::string> set;
  bool json = false;
};

// By the names of their commands.
const std::map<std::string, Operation>& operations();

// Returns the exit status, and logs why it cannot run rather than throw.
int serve(const std::function<ServerOptions()>& read_options);
bool print_sets(const Target& target, const ParamsOptions& options);
bool generate_keys(const JobOptions& options);
bool generate_key_file(const JobOptions& job, const KeyFileOptions& options);
bool import_key(const JobOptions& job, const KeyFileOptions& options);
bool allow(const KeyFileOptions& options);
bool revoke(const KeyFileOptions& options);
bool print_held_keys(const Target& target);
// pubkey, derive, validate, twist, act and act-public-vartime.
bool evaluate_lines(const JobOptions& options);
// chain, dual, compress and decompress.
bool evaluate_chain_lines(const JobOptions& job, const ChainOptions& options);
bool print_fields(const Target& target, bool with_bases);
std::vector<std::string> convertible_forms();
bool convert_lines(const ConvertOptions& options);
bool bench(const JobOptions& job, const BenchOptions& options);

}  // namespace warpside::cli
