// The server's log: one JSON object to a line, on standard error. Values are escaped, whatever they hold.
// Nothing here waits for the reader: lines queue up to a limit, and the rest are dropped and counted.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace warpside::log {

using Details = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// `event` is a fixed word to search for, and `message` is for people.
void info(std::string_view event, std::string_view message, Details details = {});
void error(std::string_view event, std::string_view message, Details details = {});

size_t dropped_lines();

// From now on, each line that anything else in the process writes to standard error becomes a `library`
// event. Throws std::system_error.
void capture_standard_error();

// Gives the reader a second to take what is queued. A signal handler may call this.
void flush();

// For a process that is about to end, and may have no memory left. Does nothing and returns false unless
// standard error is captured. The message must need no escaping. A signal handler may call this.
bool fatal(const char* message);

}  // namespace warpside::log
