#include "service/log.h"

#include <fcntl.h>
#include <poll.h>
#include <spdlog/fmt/fmt.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <nlohmann/json.hpp>
#include <string>
#include <system_error>
#include <thread>

namespace warpside::log {
namespace {

using namespace std::chrono_literals;

// Enough for the lines of some thousands of keys, which come at once.
constexpr size_t kMaxQueuedBytes = 4 << 20;
constexpr size_t kLongestCapturedLine = 4096;

std::atomic<int> output = STDERR_FILENO;
std::atomic<int> captured = -1;  // the pipe that has taken the place of standard error
std::atomic<size_t> queued_bytes = 0;
std::atomic<size_t> dropped = 0;

// Without the C library's calendar, which takes a lock.
std::array<char, 25> time_now() {
  using namespace std::chrono;
  const auto now = floor<milliseconds>(system_clock::now());
  const year_month_day date(floor<days>(now));
  const hh_mm_ss time(now - floor<days>(now));
  std::array<char, 25> text{};
  fmt::format_to_n(text.data(), text.size() - 1, "{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z",
                   static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                   static_cast<unsigned>(date.day()), time.hours().count(), time.minutes().count(),
                   time.seconds().count(), time.subseconds().count());
  return text;
}

std::string line_of(std::string_view level, std::string_view event, std::string_view message,
                    Details details) {
  nlohmann::ordered_json entry{
      {"time", time_now().data()}, {"level", level}, {"event", event}, {"message", message}};
  for (const auto& [name, value] : details) entry[std::string(name)] = value;
  return entry.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

bool is_writable(int milliseconds) {
  pollfd wanted{output, POLLOUT, 0};
  return poll(&wanted, 1, milliseconds) > 0;
}

bool write_whole(std::string_view line) {
  while (!line.empty()) {
    const ssize_t size = write(output, line.data(), line.size());
    if (size >= 0) {
      line.remove_prefix(size);
    } else if (errno == EAGAIN) {
      is_writable(-1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

// It is never destroyed, since its thread may be stuck in a write for good.
class Writer {
 public:
  static Writer& get() {
    static auto* const writer = new Writer;
    return *writer;
  }

  void push(std::string line) {
    const std::lock_guard lock(mutex_);
    if (queued_bytes + line.size() > kMaxQueuedBytes) {
      dropped++;
      return;
    }
    queued_bytes += line.size();
    lines_.push_back(std::move(line));
    changed_.notify_one();
  }

 private:
  Writer() {
    std::thread([this] { write_lines(); }).detach();
  }

  [[noreturn]] void write_lines() {
    for (size_t reported = 0;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return !lines_.empty(); });
      const std::string line = std::move(lines_.front());
      lines_.pop_front();
      const bool is_last = lines_.empty();
      lock.unlock();
      if (!write_whole(line)) dropped++;
      if (const size_t lost = dropped - reported; is_last && lost > 0) {
        const std::string count = std::to_string(lost);
        if (write_whole(line_of("error", "log_dropped", count + " lines were dropped", {{"lines", count}})))
          reported += lost;
      }
      queued_bytes -= line.size();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> lines_;
};

void read_captured_lines() {
  std::string line;
  std::array<char, 4096> bytes{};
  for (ssize_t size = 0; (size = read(captured, bytes.data(), bytes.size())) != 0;) {
    for (ssize_t i = 0; i < size; i++) {
      if (bytes[i] != '\n') line += bytes[i];
      if (bytes[i] != '\n' && line.size() < kLongestCapturedLine) continue;
      if (!line.empty()) error("library", line);
      line.clear();
    }
  }
}

}  // namespace

void info(std::string_view event, std::string_view message, Details details) {
  Writer::get().push(line_of("info", event, message, details));
}

void error(std::string_view event, std::string_view message, Details details) {
  Writer::get().push(line_of("error", event, message, details));
}

size_t dropped_lines() { return dropped; }

// gRPC and protobuf have changed their hooks for logging between the versions in use, and others have none.
void capture_standard_error() {
  Writer::get();
  std::array<int, 2> ends{};
  // If it is closed, a socket could take its number and get the log.
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (fcntl(STDERR_FILENO, F_GETFD) < 0) dup2(nowhere, STDERR_FILENO);
  const int original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  if (original < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot set up the log");
  output = original;
  captured = ends[0];
  std::thread(read_captured_lines).detach();
  dup2(ends[1], STDERR_FILENO);
  close(ends[1]);
}

// A captured line is in neither the pipe nor the queue for a moment, so both must be empty twice running.
void flush() {
  const auto end = std::chrono::steady_clock::now() + 1s;
  for (int times_empty = 0; times_empty < 2 && std::chrono::steady_clock::now() < end;) {
    std::this_thread::sleep_for(5ms);
    int unread = 0;
    ioctl(captured, FIONREAD, &unread);
    times_empty = unread == 0 && queued_bytes == 0 ? times_empty + 1 : 0;
  }
}

bool fatal(const char* message) {
  if (captured < 0) return false;
  flush();
  std::array<char, 512> line{};
  const char* end =
      fmt::format_to_n(line.data(), line.size(),
                       "{{\"time\":\"{}\",\"level\":\"error\",\"event\":\"failed\",\"message\":\"{}\"}}\n",
                       time_now().data(), message)
          .out;
  if (is_writable(0)) write_whole({line.data(), end});
  return true;
}

}  // namespace warpside::log
