#include "service/key_file.h"

#include <sodium.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "service/identity.h"

namespace warpside {
namespace {

bool is_blank(LineParser parser) { return parser.at_end() || parser.skip('#'); }

// Calls visit(the line with its end, its values) for each line.
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (int number = 1; !text.empty(); number++) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    text.remove_prefix(line.size());
    const bool is_marked = number == 1 && line.starts_with(kByteOrderMark);
    try {
      visit(line, LineParser(line.substr(is_marked ? kByteOrderMark.size() : 0)));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("line " + std::to_string(number) + ": " + error.what());
    }
  }
}

// A common name may have spaces and #, as in `Box #2`, so only a # between spaces starts a comment there.
// Even that may be part of the name, so unless it is quoted, the line stands for the name both without and
// with it.
std::vector<std::string> read_identities(std::string_view text) {
  const auto is_space_at = [&](size_t i) { return i == text.size() || text[i] == ' ' || text[i] == '\t'; };
  const bool is_common_name = lower_case(text.substr(0, 3)) == "cn:";
  for (size_t i = 1; i < text.size(); i++) {
    if (text[0] == '"') {
      if (text[i] == '"' && is_blank(LineParser(text.substr(i + 1))))
        return {parse_identity(text.substr(1, i - 1))};
    } else if (text[i] == '#' && is_space_at(i - 1) && (!is_common_name || is_space_at(i + 1))) {
      std::vector<std::string> identities{parse_identity(LineParser(text.substr(0, i)).rest())};
      if (is_common_name) identities.push_back(normal_identity(std::string(text)));
      return identities;
    }
  }
  return {parse_identity(text)};
}

std::string allow_line(const std::string& identity) {
  for (const std::string& text : {identity, '"' + identity + '"'}) {
    if (read_identities(text) == std::vector{identity}) return "allow " + text;
  }
  throw std::runtime_error("a key file cannot hold a name that has a quotation mark before a #");
}

void read_header(LineParser& parser) {
  if (!parser.keyword("warpside-key")) {
    throw BadLine("a key file starts with `warpside-key 1`; `warpside import-key` makes one from a bare key");
  }
  if (!parser.keyword("1")) throw BadLine("this release reads only version 1 of key files");
}

void read_entry(LineParser& parser, KeyFile& file) {
  if (parser.keyword("allow")) {
    for (std::string& identity : read_identities(parser.rest())) file.allowed.push_back(std::move(identity));
  } else if (parser.keyword("set")) {
    if (!file.set.empty()) throw BadLine("the set is given twice");
    file.set = lower_case(parser.word("the set"));
  } else if (parser.keyword("prime-sha256")) {
    if (!file.prime_digest.empty()) throw BadLine("the prime is given twice");
    file.prime_digest = parser.hex("the digest of the prime");
  } else if (parser.keyword("private")) {
    if (!file.private_key.empty()) throw BadLine("the private key is given twice");
    file.private_key = parser.hex("the private key", file.private_key.get_allocator());
  } else if (parser.keyword("hashed-only")) {
    if (!file.allowed.empty())
      throw BadLine(
          "hashed-only must stand before every allow line, or a file that is cut short could lose it");
    file.is_hashed_only = true;
  } else {
    throw BadLine("a line must start with set, prime-sha256, private, hashed-only, allow or #");
  }
}

SecretBytes digest_of_prime(const SetInfo& set) {
  SecretBytes digest(crypto_hash_sha256_BYTES);
  crypto_hash_sha256(digest.data(), set.p.data(), set.p.size());
  return digest;
}

}  // namespace

KeyFile KeyFile::parse(std::string_view text, WipingAllocator<uint8_t> memory) {
  KeyFile file{"", SecretBytes(memory)};
  bool has_header = false;
  for_each_line(text, [&](std::string_view line, LineParser parser) {
    if (is_blank(parser)) return;
    file.ends_within_identity =
        LineParser(parser).keyword("allow") && line.back() != '\n' && line.back() != '\r';
    has_header ? read_entry(parser, file) : read_header(parser);
    has_header = true;
    if (!is_blank(parser)) parser.finish();
  });
  if (!has_header) throw std::runtime_error("the file is empty");
  if (file.set.empty()) throw std::runtime_error("the file has no `set` line");
  if (file.private_key.empty()) throw std::runtime_error("the file has no `private` line");
  return file;
}

void KeyFile::bind_to(const SetInfo& info) {
  set = info.name;
  const auto is_built_in = [&](const SetInfo& own) { return own.name == set && !own.is_loaded; };
  if (std::ranges::none_of(list_sets(), is_built_in)) prime_digest = digest_of_prime(info);
}

void KeyFile::check_prime(const SetInfo& info) const {
  if (prime_digest.empty() && info.is_loaded) {
    throw std::runtime_error("a key of the loaded set " + info.name +
                             " needs a `prime-sha256` line; `warpside import-key` writes it");
  }
  if (!prime_digest.empty() && prime_digest != digest_of_prime(info))
    throw std::runtime_error("the key was made for another prime than that of this server's set " +
                             info.name);
}

SecretText KeyFile::text() const {
  SecretText text;
  append(text, "warpside-key 1\nset " + set + (prime_digest.empty() ? "" : "\nprime-sha256 "));
  append_hex(text, prime_digest);
  append(text, "\nprivate ");
  append_hex(text, private_key);
  append(text, is_hashed_only ? "\nhashed-only\n" : "\n");
  for (const std::string& identity : allowed) append(text, allow_line(identity) + "\n");
  return text;
}

SecretText with_allowed(std::string_view text, const std::vector<std::string>& identities) {
  const std::vector<std::string> before = KeyFile::parse(text).allowed;
  std::set<std::string> listed(before.begin(), before.end());
  const std::string end = text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  SecretText edited(text.begin(), text.end());
  for (const std::string& identity : identities) {
    if (!listed.insert(identity).second) continue;
    if (edited.back() != '\n' && edited.back() != '\r') append(edited, end);
    append(edited, allow_line(identity) + end);
  }
  return edited;
}

SecretText without_allowed(std::string_view text, const std::vector<std::string>& identities) {
  const std::set<std::string> revoked(identities.begin(), identities.end());
  SecretText edited;
  for_each_line(text, [&](std::string_view line, LineParser parser) {
    const auto is_revoked = [&](const std::string& identity) { return revoked.contains(identity); };
    if (!parser.keyword("allow") || std::ranges::none_of(read_identities(parser.rest()), is_revoked))
      append(edited, line);
  });
  return edited;
}

}  // namespace warpside
