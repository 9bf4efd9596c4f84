#include "cli/load/report.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace warpside::cli {
namespace {

constexpr double kBucket = 1.01;

nlohmann::ordered_json percentiles(const Latencies& times) {
  if (times.count() == 0) return nullptr;
  const auto at = [&](double share) { return std::round(1000 * times.percentile(share)) / 1000; };
  return {{"p50", at(0.5)}, {"p90", at(0.9)}, {"p99", at(0.99)}, {"p99.9", at(0.999)}, {"max", at(1)}};
}

// The least of 1, 2, 5, 10, ... times a power of ten of which five reach `most`.
double tick_for(double most) {
  const double power = std::pow(10, std::floor(std::log10(std::max(most, 1e-3) / 5)));
  for (const double factor : {1, 2, 5}) {
    if (5 * factor * power >= most) return factor * power;
  }
  return 10 * power;
}

}  // namespace

void Latencies::add(double milliseconds) {
  buckets_[static_cast<int>(std::ceil(std::log(std::max(milliseconds, 1e-3)) / std::log(kBucket)))]++;
  count_++;
}

double Latencies::percentile(double share) const {
  size_t seen = 0;
  for (const auto& [bucket, calls] : buckets_) {
    seen += calls;
    if (static_cast<double>(seen) >= share * static_cast<double>(count_)) return std::pow(kBucket, bucket);
  }
  return 0;
}

std::string text_heading() {
  return fmt::format("{:>15} {:>9} {:>8} {:>8} {:>8} {:>8} {:>8} {:>8} {:>10} {:>6} {:>6} {:>5}\n", "load",
                     "items/s", "right", "p50 ms", "p90 ms", "p99 ms", "max ms", "refused", "in, p99 ms",
                     "late", "failed", "wrong");
}

std::string as_text(const StageReport& stage) {
  const Latencies& right = stage.right;
  return fmt::format(
      "{:>15} {:>9.1f} {:>8} {:>8.1f} {:>8.1f} {:>8.1f} {:>8.1f} {:>8} {:>10.1f} {:>6} {:>6} {:>5}\n{}",
      std::to_string(stage.level) + (stage.is_open_loop ? " calls/s" : " in flight"),
      stage.items_per_second(), right.count(), right.percentile(0.5), right.percentile(0.9),
      right.percentile(0.99), right.percentile(1), stage.refused.count(), stage.refused.percentile(0.99),
      stage.late, stage.failed, stage.wrong,
      stage.failed > 0 ? "  the first failure: " + stage.first_failure + "\n" : "");
}

std::string as_json(std::span<const StageReport> stages) {
  auto list = nlohmann::ordered_json::array();
  for (const StageReport& stage : stages) {
    list.push_back({{stage.is_open_loop ? "calls_per_second" : "concurrency", stage.level},
                    {"call_size", stage.call_size},
                    {"seconds", stage.seconds},
                    {"items_per_second", stage.items_per_second()},
                    {"sent", stage.sent},
                    {"right", stage.right.count()},
                    {"refused", stage.refused.count()},
                    {"late", stage.late},
                    {"failed", stage.failed},
                    {"wrong", stage.wrong},
                    {"latency_ms", percentiles(stage.right)},
                    {"refusal_ms", percentiles(stage.refused)},
                    {"first_failure", stage.first_failure}});
  }
  return nlohmann::ordered_json{{"stages", list}}.dump(-1, ' ', false,
                                                       nlohmann::json::error_handler_t::replace) +
         "\n";
}

std::string as_svg(std::span<const StageReport> stages) {
  constexpr double kLeft = 70;
  constexpr double kBottom = 320;
  constexpr double kColumn = 110;
  constexpr double kRow = 58;
  double fastest = 0;
  double slowest = 0;
  for (const StageReport& stage : stages) {
    fastest = std::max(fastest, stage.items_per_second());
    slowest = std::max(slowest, stage.right.percentile(0.99));
  }
  const double rate_tick = tick_for(fastest);
  const double time_tick = tick_for(slowest);

  std::string svg =
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 370" font-family="sans-serif" font-size="13">
<rect width="660" height="370" fill="white"/>
<text x="345" y="360" text-anchor="middle">Right answers, items a second</text>
<text transform="translate(16 175) rotate(-90)" text-anchor="middle">Latency, ms</text>
)svg";
  for (int i = 0; i <= 5; i++) {
    const double x = kLeft + i * kColumn;
    const double y = kBottom - i * kRow;
    svg += fmt::format(R"(<path d="M{} {}v{}M{} {}h{}" stroke="#ddd"/>)", x, kBottom, -5 * kRow, kLeft, y,
                       5 * kColumn);
    svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{:g}</text>)", x, kBottom + 18,
                       i * rate_tick);
    svg += fmt::format("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{:g}</text>\n", kLeft - 6, y + 4,
                       i * time_tick);
  }
  double legend = kLeft;
  for (const auto& [share, colour] : {std::pair{0.5, "#1f77b4"}, {0.9, "#ff7f0e"}, {0.99, "#d62728"}}) {
    std::string points;
    for (const StageReport& stage : stages) {
      if (stage.right.count() == 0) continue;
      const double x = kLeft + kColumn * stage.items_per_second() / rate_tick;
      const double y = kBottom - kRow * stage.right.percentile(share) / time_tick;
      points += fmt::format("{:.1f},{:.1f} ", x, y);
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"/>)", x, y, colour);
    }
    svg += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}"/>)", points, colour);
    svg += fmt::format("<text x=\"{}\" y=\"20\" fill=\"{}\">p{:g}</text>\n", legend, colour, 100 * share);
    legend += 40;
  }
  return svg + "</svg>\n";
}

}  // namespace warpside::cli
