#include "host/scheduler/worker.h"

#include <algorithm>
#include <exception>

#include "host/rounds.h"
#include "host/self_test.h"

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
  for (Held& batch : batches_) {
    const size_t jobs = batch.measured.jobs;
    const size_t spare = std::min(profile_.in_whole_packs(jobs), profile_.largest_batch) - jobs;
    if (batch.rounds == 1 && spare > 0 && !profile_.merges && !batch.must_stay_thin)
      batch.add(queue_.top_up(batch.kind(), spare), options_.random);
  }
  while (true) {
    const Assignment assignment = queue_.take(number_, waits && batches_.empty());
    if (assignment.slices.empty()) return !batches_.empty();
    hold(assignment);
  }
}

void Worker::hold(const Assignment& assignment) {
  Held& batch = batches_.emplace_back(assignment, options_.random);
  batch.number = batches_so_far_++;
  const auto client_of = [](const CallPart& slice) -> const std::string& {
    return slice.call->task.request().client;
  };
  batch.client = client_of(assignment.slices.front());
  for (const CallPart& slice : assignment.slices) {
    if (client_of(slice) != batch.client) batch.client.clear();
  }
  if (!batches_of_client_.contains(batch.client)) clients_.add(batch.client);
  batches_of_client_[batch.client].add(batch.number);
}

void Worker::end_turns_of(const Held& batch) {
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

Status Worker::test(const Catalog& catalog, std::span<const ChainFieldData> towers) {
  attempt([&] {
    const size_t jobs = std::min(profile_.width, profile_.largest_batch);
    for (const FieldData& field : catalog.fields) {
      const auto set = std::ranges::find(catalog.sets, &field, &SetData::field);
      if (set != catalog.sets.end() && !device_.prepare(*set->plan)) self_test(device_, catalog, field, jobs);
    }
    for (const ChainFieldData& tower : towers) {
      if (!device_.prepare(tower)) self_test(device_, tower, jobs);
    }
  });
  if (!failure_.ok()) fail();
  return failure_;
}

void Worker::run_round() {
  const Held& next =
      *std::ranges::find(batches_, batches_of_client_.at(clients_.next()).next(), &Held::number);
  round_ = {};
  for (Held& batch : batches_) {
    const size_t before = round_.size();
    if (&batch == &next || (profile_.merges && profile_.groups(batch.kind(), next.kind())))
      batch.add_next_jobs(round_);
    batch.in_round = round_.size() - before;
  }
  round_start_ = queue_.now();
  if (!unwiped_since_) unwiped_since_ = round_start_;
  attempt([&] {
    // The speed of a device must not count what it does only once.
    next.kind().tower != nullptr ? device_.prepare(*next.kind().tower) : device_.prepare(*next.kind().plan);
    round_start_ = queue_.now();
    if (!round_.actions.empty()) packs_ = device_.advance(*next.kind().plan, round_.actions);
    if (!round_.chains.empty()) packs_ = device_.run_chains(*next.kind().tower, round_.chains);
  });
}

void Worker::account(Seconds took) {
  for (Held& batch : batches_) {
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
    batches_.remove_if([&](Held& batch) {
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
  std::vector<CallPart> slices;
  for (Held& batch : batches_) {
    batch.give_up(device_, slices);
    end_turns_of(batch);
  }
  batches_.clear();
  attempt([&] { device_.wipe(); });
  unwiped_since_.reset();
  report.status = failure_;
  report.was_last_device = !queue_.retire(number_, slices, failure_.message);
  if (options_.on_batch) {
    options_.on_batch(report);
  } else if (options_.on_warning && !report.was_last_device) {
    options_.on_warning("a " + std::string(backend_) +
                        " device has failed, and others take its jobs: " + failure_.message);
  }
}

BatchReport Worker::report_of(const Held& batch) const {
  return {.set = batch.kind().name,
          .backend = backend_,
          .items = batch.measured.jobs,
          .waited = batch.waited,
          .computed = batch.measured.elapsed,
          .fill = static_cast<double>(batch.measured.jobs) / static_cast<double>(profile_.largest_batch),
          .lane_use = batch.lanes_run > 0 ? batch.lanes_used / batch.lanes_run : 1};
}

}  // namespace warpside
