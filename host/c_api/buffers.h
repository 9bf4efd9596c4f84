// Reads a caller's lists, and writes its results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "warpside.h"
#include "warpside/request.h"

namespace warpside::c_api {

Status check_list(const char* name, const warpside_list& list, size_t items);
// A buffer that is null passes, and so does any size if `size` is zero.
Status check_buffer(const char* name, const warpside_buffer& buffer, size_t items, size_t size);

// Goes through a checked list from its start. A single value is given every time.
class ListReader {
 public:
  explicit ListReader(const warpside_list& list) : list_(list) {}

  [[nodiscard]] size_t count() const { return list_.count; }
  std::span<const uint8_t> next();

 private:
  warpside_list list_;
  size_t index_ = 0;
  size_t offset_ = 0;
};

// Never writes beyond a buffer, checked or not.
class ResultWriter {
 public:
  explicit ResultWriter(const warpside_results& to) : to_(to) {}

  void write(size_t item, const Result& result) noexcept;
  void fail(size_t first, size_t count, const warpside_status& status) noexcept;
  // Tells the caller how the call ended, and returns the code of the first item that failed, or else the
  // call's.
  warpside_code end(const warpside_status& of_call) noexcept;

 private:
  void write_values(size_t item, const Result& result) const noexcept;
  void note(size_t item, warpside_code code, const char* message) noexcept;

  warpside_results to_;
  size_t first_failure_ = SIZE_MAX;
  warpside_code its_code_ = WARPSIDE_OK;
};

}  // namespace warpside::c_api
