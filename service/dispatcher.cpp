#include "service/dispatcher.h"

#include <chrono>
#include <utility>

namespace warpside {

Status key_refused() {
  return {Code::kKeyRefused, "the server holds no such key, or it is closed to this caller"};
}

Status Dispatcher::lend_key(Request& request, const Caller& caller, Bytes& public_key) const {
  if (request.held_key.empty()) return {};
  if (Status status = request.check_form(); !status.ok()) return status;
  const auto key = keys_.find(std::exchange(request.held_key, {}), caller);
  if (key == nullptr) return key_refused();
  if (!request.set.empty() && request.set != key->set)
    return {Code::kBadRequest, "the held key is of the set " + key->set};
  request.set = key->set;
  if (!request.curves.empty())
    request.secrets.emplace_back(key->private_key->get().begin(), key->private_key->get().end());
  public_key = key->public_key;
  return {};
}

void Dispatcher::submit(Request request, const Caller& caller, Evaluator::Callback done) {
  Bytes public_key;
  const Status lent = lend_key(request, caller, public_key);
  unanswered_++;
  auto answer = [this, operation = request.operation, start = std::chrono::steady_clock::now(),
                 public_key = std::move(public_key), done = std::move(done)](Response response) {
    if (response.status.ok()) response.held_public_key = public_key;
    metrics_.record_call(operation, response, std::chrono::steady_clock::now() - start);
    unanswered_--;
    done(std::move(response));
  };
  request.client = caller.name;
  lent.ok() ? engine_.submit(std::move(request), std::move(answer)) : answer({lent});
}

}  // namespace warpside
