// The commands that make, edit and list held keys.
#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/io.h"
#include "cli/pem.h"
#include "service/files.h"
#include "service/identity.h"
#include "service/key_file.h"

namespace warpside::cli {
namespace {

std::vector<std::string> identities_of(const KeyFileOptions& options) {
  std::vector<std::string> identities(options.allowed.size());
  std::ranges::transform(options.allowed, identities.begin(), parse_identity);
  return identities;
}

KeyFile parse_key_file(const std::string& path, std::string_view text) {
  try {
    return KeyFile::parse(text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

bool save(const SetInfo& set, const KeyFileOptions& options, const SecretBytes& private_key,
          std::span<const uint8_t> public_key) {
  KeyFile file{"", private_key, identities_of(options), options.is_hashed_only};
  file.bind_to(set);
  create_secret_file(options.path, file.text());
  SecretText text;
  append_hex(text, public_key);
  append(text, "\n");
  write_output(text);
  return true;
}

// Every decoder takes constant time.
SecretBytes decode(const SecretText& input, const std::string& format, const SetInfo& set) {
  std::string_view text = view_of(input);
  if (format == "raw") return {input.begin(), input.end()};
  if (format == "pem") return private_key_from_pem(text, set);
  if (text.find(kPemBegin) != std::string_view::npos)
    throw std::runtime_error("the input is a PEM file, which needs --format pem");
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (format == "base64") return decode_base64(text);
  SecretBytes key(text.size() + 1);
  size_t size = 0;
  if (sodium_hex2bin(key.data(), key.size(), text.data(), text.size(), " \t\r\n", &size, nullptr) != 0)
    throw std::runtime_error(
        "the key is not hex: it needs pairs of the digits 0-9 and a-f, and nothing else");
  key.resize(size);
  return key;
}

}  // namespace

bool generate_key_file(const JobOptions& job, const KeyFileOptions& options) {
  Session session(job.target);
  const SetInfo& set = named_set(session.sets, job.set);
  const Response response = session.run({.set = set.name, .operation = Operation::kGenerate, .count = 1});
  require(response.status);
  const Result& pair = response.results[0];
  require(pair.status);
  return save(set, options, pair.private_key, pair.curve);
}

bool import_key(const JobOptions& job, const KeyFileOptions& options) {
  Session session(job.target);
  const SetInfo& set = named_set(session.sets, job.set);
  const SecretBytes key = decode(read_all(STDIN_FILENO, "standard input", 4096), options.format, set);
  const PublicKey found = session.evaluator->public_keys(set.name, {key})[0];
  require(found.status);
  return save(set, options, key, found.public_key);
}

bool allow(const KeyFileOptions& options) {
  const std::vector<std::string> identities = identities_of(options);
  edit_secret_file(options.path, KeyFile::kLongest, [&](std::string_view text) {
    parse_key_file(options.path, text);
    return with_allowed(text, identities);
  });
  return true;
}

// A mistyped name must not pass for a revocation, nor hold up the others.
bool revoke(const KeyFileOptions& options) {
  const std::vector<std::string> identities = identities_of(options);
  std::vector<std::string> listed;
  edit_secret_file(options.path, KeyFile::kLongest, [&](std::string_view text) {
    listed = parse_key_file(options.path, text).allowed;
    return without_allowed(text, identities);
  });
  bool all_were_listed = true;
  for (const std::string& identity : identities) {
    if (std::ranges::count(listed, identity) > 0) continue;
    std::cerr << without_keys("warpside: " + options.path + " does not list " + identity + "\n");
    all_were_listed = false;
  }
  return all_were_listed;
}

bool print_held_keys(const Target& target) {
  SecretText text;
  for (const HeldKeyInfo& key : connect(target)->held_keys()) {
    append(text, key.name + " " + key.set + " ");
    append_hex(text, key.public_key);
    append(text, "\n");
  }
  write_output(text);
  return true;
}

}  // namespace warpside::cli
