#include "service/stream.h"

#include <grpcpp/alarm.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "service/wire.h"

namespace warpside {

// gRPC allows one read and one write at a time, and its reactions come on any thread. Each event changes
// the state under the mutex, and then proceed() starts whatever has become possible.
class Streams::Stream final : public Reactor, public std::enable_shared_from_this<Stream> {
 public:
  Stream(Streams& owner, Caller caller, std::chrono::steady_clock::time_point deadline)
      : owner_(owner),
        caller_(std::move(caller)),
        deadline_(deadline),
        charge_(owner.dispatcher_.empty_charge(caller_)) {}

  Open::iterator entry;

  // It reads no more, and ends with this status once all that it has read is answered.
  void close(grpc::Status status) {
    proceed([&] {
      if (!ending_) ending_ = std::move(status);
    });
  }

  void start() {
    if (const Status status = charge_.add(kBytesPerCall); !status.ok()) close(wire::to_grpc(status));
    proceed([] {});
  }

 private:
  static constexpr std::chrono::milliseconds kLinger{250};
  // What the engine and this stream keep for a call that has no items.
  static constexpr size_t kBytesPerMessage = 1024;

  struct Answer {
    grpc::ByteBuffer bytes;
    size_t items;
    std::shared_ptr<Dispatcher::Charge> charge;
  };

  template <class Change>
  void proceed(Change change) {
    std::unique_lock lock(mutex_);
    change();
    const bool reads = !ending_ && !is_reading_ && unsent_items_ < owner_.window_;
    const Answer* writes = !is_writing_ && !answers_.empty() ? &answers_.front() : nullptr;
    const bool finishes = ending_ && unsent_items_ == 0 && !std::exchange(has_finished_, true);
    is_reading_ = is_reading_ || reads;
    is_writing_ = is_writing_ || writes != nullptr;
    // These never run a reaction on this thread, so the lock may be held. That keeps a read from
    // starting after another thread's Finish.
    if (reads) StartRead(&incoming_);
    if (writes != nullptr) StartWrite(&writes->bytes);
    if (finishes) finish(*ending_);
  }

  // The connection of an old stream or a stopping server closes with its last stream, and a client that is
  // still writing then drops the answers that it has not read. So it is given a moment to read them.
  void finish(const grpc::Status& status) {
    if (status.error_code() != grpc::UNAVAILABLE) return Finish(status);
    linger_.Set(std::chrono::system_clock::now() + kLinger,
                [this, status](bool /*has_expired*/) { shared_from_this()->Finish(status); });
  }

  void OnReadDone(bool ok) override {
    if (!ok) return close(grpc::Status::OK);
    if (owner_.max_age_.count() > 0 && std::chrono::steady_clock::now() - opened_ > owner_.max_age_)
      close({grpc::UNAVAILABLE,
             "the stream has reached its maximum age; send what has no answer on a new one"});
    const auto charge = std::make_shared<Dispatcher::Charge>(owner_.dispatcher_.empty_charge(caller_));
    v1::StreamRequest message;
    const size_t length = incoming_.Length();
    const wire::MessageScan scan =
        owner_.dispatcher_.receive(caller_, incoming_, message, kBytesPerMessage, *charge);
    if (scan.is_malformed || scan.status.code == Code::kCertificateExpired)
      return close(wire::to_grpc(scan.status));
    const auto method = message.call_case();
    std::optional<Request> request = wire::take_stream_request(message);
    // A refusal takes memory too, so nothing more is read until it has been sent.
    const size_t items = scan.status.ok()
                             ? std::clamp<size_t>(request ? request->items() : 0, 1, kMaxItemsPerCall)
                             : owner_.window_;
    bool is_accepted = false;
    proceed([&] {
      is_accepted = !ending_;
      if (is_accepted) unsent_items_ += items;
      is_reading_ = false;
    });
    if (!is_accepted) return;

    auto answer = [self = shared_from_this(), id = scan.id, method, items, charge](const Response& response) {
      Answer done{wire::serialize(wire::stream_response(id, method, response)), items, charge};
      charge->set(kBytesPerMessage + done.bytes.Length());
      self->proceed([&] { self->answers_.push_back(std::move(done)); });
    };
    if (!scan.status.ok()) {
      owner_.dispatcher_.note_refusal_sent(caller_, length);  // A stream holds only one at a time.
      return answer({scan.status});
    }
    if (!request) return answer({{Code::kBadRequest, "the message holds no call that this server knows"}});
    request->deadline = deadline_;
    request->stop = stop_.get_token();
    owner_.dispatcher_.submit(std::move(*request), caller_, *charge, std::move(answer));
  }

  // Once a write has failed, so will the rest, and each is let go in the same way.
  void OnWriteDone(bool ok) override {
    if (!ok) OnCancel();
    proceed([&] {
      unsent_items_ -= answers_.front().items;
      answers_.pop_front();
      is_writing_ = false;
    });
  }

  void OnCancel() override {
    close(grpc::Status::CANCELLED);
    stop_.request_stop();
  }

  void OnDone() override { owner_.forget(entry); }

  Streams& owner_;
  const Caller caller_;
  const std::chrono::steady_clock::time_point deadline_;
  const std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();
  std::stop_source stop_;
  Dispatcher::Charge charge_;
  grpc::ByteBuffer incoming_;

  std::mutex mutex_;
  std::deque<Answer> answers_;
  size_t unsent_items_ = 0;
  bool is_reading_ = false;
  bool is_writing_ = false;
  bool has_finished_ = false;
  std::optional<grpc::Status> ending_;
  grpc::Alarm linger_;
};

namespace {

grpc::Status stopping() {
  return {grpc::UNAVAILABLE, "the server is stopping; send what has no answer elsewhere"};
}

}  // namespace

Streams::Reactor* Streams::open(Caller caller, std::chrono::steady_clock::time_point deadline) {
  const std::string name = caller.name;
  const auto stream = std::make_shared<Stream>(*this, std::move(caller), deadline);
  std::unique_lock lock(mutex_);
  stream->entry = open_.emplace(name, stream);
  const bool drains = drains_;
  const bool is_too_many = open_.count(name) > kMaxPerCaller;
  lock.unlock();
  if (drains) stream->close(stopping());
  if (is_too_many) stream->close({grpc::RESOURCE_EXHAUSTED, "a caller may have 64 streams open"});
  stream->start();
  return stream.get();
}

void Streams::drain() {
  std::unique_lock lock(mutex_);
  drains_ = true;
  const Open open = open_;
  lock.unlock();
  for (const auto& [name, stream] : open) stream->close(stopping());
}

void Streams::forget(Open::iterator entry) {
  const std::lock_guard lock(mutex_);
  open_.erase(entry);
}

size_t Streams::size() const {
  const std::lock_guard lock(mutex_);
  return open_.size();
}

}  // namespace warpside
