#include "service/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <string>

namespace warpside::log {
namespace {

void write(spdlog::level::level_enum level, std::string_view event, std::string_view message,
           Details details) {
  static spdlog::logger logger = [] {
    spdlog::logger made("warpside", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)", spdlog::pattern_time_type::utc);
    return made;
  }();
  nlohmann::ordered_json entry{{"event", event}, {"message", message}};
  for (const auto& [name, value] : details) entry[std::string(name)] = value;
  logger.log(level, "{}", entry.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace).substr(1));
}

}  // namespace

void info(std::string_view event, std::string_view message, Details details) {
  write(spdlog::level::info, event, message, details);
}

void error(std::string_view event, std::string_view message, Details details) {
  write(spdlog::level::err, event, message, details);
}

}  // namespace warpside::log
