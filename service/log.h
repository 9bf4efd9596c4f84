// The server's log: one JSON object to a line, on standard error. Values are escaped, whatever they hold.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

namespace warpside::log {

using Details = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// `event` is a fixed word to search for, and `message` is for people.
void info(std::string_view event, std::string_view message, Details details = {});
void error(std::string_view event, std::string_view message, Details details = {});

}  // namespace warpside::log
