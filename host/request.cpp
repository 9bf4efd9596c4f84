#include "warpside/request.h"

#include <future>
#include <memory>
#include <utility>

namespace warpside {

size_t Request::items() const {
  if (operation == Operation::kGenerate) return count;
  if (operation == Operation::kValidate) return curves.size();
  const bool repeats_secret = secrets.size() == 1 && (operation == Operation::kDerive || !curves.empty());
  return repeats_secret ? curves.size() : secrets.size();
}

Response Evaluator::run(Request request) {
  auto promise = std::make_shared<std::promise<Response>>();
  auto response = promise->get_future();
  submit(std::move(request), [promise](Response done) { promise->set_value(std::move(done)); });
  return response.get();
}

}  // namespace warpside
