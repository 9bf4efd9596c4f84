// Statuses for C, and the boundary that no exception crosses.
#pragma once

#include <exception>
#include <new>

#include "warpside.h"
#include "warpside/status.h"

namespace warpside::c_api {

warpside_code code_of(Code code);

// `to` may be null.
void write_status(warpside_code code, const char* message, warpside_status* to) noexcept;
inline void write_status(const Status& status, warpside_status* to) noexcept {
  write_status(code_of(status.code), status.message.c_str(), to);
}

// Runs a function that returns a Status. An exception becomes one too, and needs no memory for that.
warpside_status guarded(auto function) noexcept {
  warpside_status status;
  try {
    write_status(function(), &status);
  } catch (const std::bad_alloc&) {
    write_status(WARPSIDE_OVERLOADED, "there is no memory for the call", &status);
  } catch (const std::exception& error) {
    write_status(WARPSIDE_UNAVAILABLE, error.what(), &status);
  }
  return status;
}

}  // namespace warpside::c_api
