#include "host/scheduler/worker.h"

#include <algorithm>
#include <exception>

#include "host/system/stack.h"

namespace warpside {
namespace {

// A wipe costs a GPU a tenth of a round, so a worker that never falls idle wipes only this often.
constexpr std::chrono::seconds kLongestUnwiped{1};

}  // namespace

void Worker::work() {
  while (take_work(true)) {
    run_round();
    const bool works = deliver();
    if (!unwiped_since_) wipe_stack();  // From here, it reaches every frame that has held a secret.
    if (!works) return;
  }
}

bool Worker::take_work(bool waits) {
  // No batch waits to fill. Instead, what arrives during its first round takes its spare lanes.
  for (HeldBatch& batch : batches_) {
    const size_t jobs = batch.measured.jobs;
    const size_t spare = std::min(profile_.in_whole_packs(jobs), profile_.largest_batch) - jobs;
    if (batch.rounds == 1 && spare > 0 && !profile_.merges && !batch.must_stay_thin)
      batch.add(queue_.top_up(batch.kind(), spare), options_.random);
  }
  while (true) {
    const Assignment assignment = queue_.take(number_, waits && batches_.empty());
    if (assignment.parts.empty()) return !batches_.empty();
    hold(assignment);
  }
}

void Worker::hold(const Assignment& assignment) {
  HeldBatch& batch = batches_.emplace_back(assignment, options_.random);
  batch.number = batches_so_far_++;
  const auto client_of = [](const CallPart& part) -> const std::string& {
    return part.call->request().client;
  };
  batch.client = client_of(assignment.parts.front());
  for (const CallPart& part : assignment.parts) {
    if (client_of(part) != batch.client) batch.client.clear();
  }
  if (!batches_of_client_.contains(batch.client)) clients_.add(batch.client);
  batches_of_client_[batch.client].add(batch.number);
}

void Worker::end_turns_of(const HeldBatch& batch) {
  Turns<uint64_t>& own = batches_of_client_.at(batch.client);
  own.remove(batch.number);
  if (!own.is_empty()) return;
  batches_of_client_.erase(batch.client);
  clients_.remove(batch.client);
}

template <class Step>
void Worker::attempt(Step step) {
  try {
    step();
  } catch (const std::exception& error) {
    if (failure_.ok()) failure_ = {Code::kDeviceFailure, error.what()};
  }
}

Status Worker::test(const std::function<void(Device&, size_t jobs)>& run) {
  attempt([&] { run(device_, std::min(profile_.width, profile_.largest_batch)); });
  if (!failure_.ok()) fail();
  return failure_;
}

void Worker::run_round() {
  const HeldBatch& next =
      *std::ranges::find(batches_, batches_of_client_.at(clients_.next()).next(), &HeldBatch::number);
  round_.clear();
  for (HeldBatch& batch : batches_) {
    const size_t before = round_.size();
    if (&batch == &next || (profile_.merges && profile_.share_turns(batch.kind(), next.kind())))
      batch.add_next_jobs(round_);
    batch.in_round = round_.size() - before;
  }
  round_start_ = queue_.now();
  if (!unwiped_since_) unwiped_since_ = round_start_;
  attempt([&] {
    // The speed of a device must not count what it does only once.
    device_.prepare(next.kind().program);
    round_start_ = queue_.now();
    if (!round_.empty()) advance(next.kind().program);
  });
}

void Worker::advance(const Program& program) {
  try {
    packs_ = device_.advance(program, round_);
  } catch (const NoMemoryForJobs&) {
    for (HeldBatch& batch : batches_) {
      if (batch.in_round > 0) batch.refuse(device_, {Code::kOverloaded, "no memory for the call's scratch"});
    }
  }
}

void Worker::account(Seconds took) {
  for (HeldBatch& batch : batches_) {
    if (batch.in_round == 0) continue;
    const double share = static_cast<double>(batch.in_round) / static_cast<double>(round_.size());
    clients_.charge(batch.client, share * took);
    batches_of_client_.at(batch.client).charge(batch.number, took);
    batch.measured.elapsed += took;
    batch.measured.busy += share * took;
    batch.measured.peak_jobs = std::max(batch.measured.peak_jobs, round_.size());
    batch.rounds++;
    batch.lanes_used += static_cast<double>(batch.in_round);
    batch.lanes_run += share * static_cast<double>(packs_ * profile_.lanes);
  }
}

bool Worker::deliver() {
  const Time now = queue_.now();
  account(now - round_start_);
  Progress progress;
  if (failure_.ok()) {
    batches_.remove_if([&](HeldBatch& batch) {
      batch.collect(now, device_, progress);
      if (batch.is_done()) {
        end_turns_of(batch);
        progress.measurements.emplace_back(batch.kind(), batch.measured);
        if (options_.on_batch) options_.on_batch(report_of(batch));
      } else {
        progress.loads.push_back(batch.load());
      }
      return batch.is_done();
    });
  }
  if (failure_.ok() && (batches_.empty() || now - *unwiped_since_ >= kLongestUnwiped)) {
    attempt([&] { device_.wipe(); });
    unwiped_since_.reset();
  }
  queue_.report(number_, std::move(progress));
  if (!failure_.ok()) fail();
  return failure_.ok();
}

void Worker::fail() {
  BatchReport report = batches_.empty() ? BatchReport{.backend = backend_} : report_of(batches_.front());
  std::vector<CallPart> parts;
  for (HeldBatch& batch : batches_) {
    batch.give_up(device_, parts);
    end_turns_of(batch);
  }
  batches_.clear();
  attempt([&] { device_.wipe(); });
  unwiped_since_.reset();
  report.status = failure_;
  report.was_last_device = !queue_.retire(number_, parts, failure_.message);
  if (options_.on_batch) {
    options_.on_batch(report);
  } else if (options_.on_warning && !report.was_last_device) {
    options_.on_warning("a " + std::string(backend_) +
                        " device has failed, and others take its jobs: " + failure_.message);
  }
}

BatchReport Worker::report_of(const HeldBatch& batch) const {
  return {.set = batch.kind().name,
          .backend = backend_,
          .items = batch.measured.jobs,
          .waited = batch.waited,
          .computed = batch.measured.elapsed,
          .fill = static_cast<double>(batch.measured.jobs) / static_cast<double>(profile_.largest_batch),
          .lane_use = batch.lanes_run > 0 ? batch.lanes_used / batch.lanes_run : 1};
}

}  // namespace warpside
