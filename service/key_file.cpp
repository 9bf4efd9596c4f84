#include "service/key_file.h"

#include <stdexcept>

#include "service/identity.h"
#include "warpside/convert.h"

namespace warpside {
namespace {

void read_header(Fields& fields) {
  if (!fields.keyword("warpside-key")) {
    throw BadLine("a key file starts with `warpside-key 1`; `warpside import-key` makes one from a bare key");
  }
  if (!fields.keyword("1")) throw BadLine("this release reads only version 1 of key files");
}

void read_entry(Fields& fields, KeyFile& file) {
  if (fields.keyword("allow")) {
    file.allowed.push_back(parse_identity(fields.rest()));
  } else if (fields.keyword("set")) {
    if (!file.set.empty()) throw BadLine("the set is given twice");
    file.set = lower_case(fields.word("the set"));
  } else if (fields.keyword("private")) {
    if (!file.private_key.empty()) throw BadLine("the private key is given twice");
    file.private_key = fields.hex("the private key");
  } else {
    throw BadLine("a line must start with set, private, allow or #");
  }
}

}  // namespace

KeyFile KeyFile::parse(std::string_view text) {
  KeyFile file;
  bool has_header = false;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (int number = 1; !text.empty(); number++) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    Fields fields(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    if (fields.at_end() || fields.skip('#')) continue;
    try {
      has_header ? read_entry(fields, file) : read_header(fields);
      has_header = true;
      fields.finish();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("line " + std::to_string(number) + ": " + error.what());
    }
  }
  if (!has_header) throw std::runtime_error("the file is empty");
  if (file.set.empty()) throw std::runtime_error("the file has no `set` line");
  if (file.private_key.empty()) throw std::runtime_error("the file has no `private` line");
  file.check();
  return file;
}

void KeyFile::check() const {
  const Status status = private_key_to_exponents(set, private_key).status;
  if (!status.ok()) throw std::runtime_error(status.message);
}

SecretText KeyFile::text() const {
  SecretText text;
  append(text, "warpside-key 1\nset " + set + "\nprivate ");
  append_hex(text, private_key);
  for (const std::string& identity : allowed) append(text, "\nallow " + identity);
  append(text, "\n");
  return text;
}

}  // namespace warpside
