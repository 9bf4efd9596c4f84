#include "host/devices/cuda/resident_jobs.h"

#include <algorithm>
#include <utility>

#include "host/devices/workloads.h"

namespace warpside {
namespace {

// Gives each warp a pack of the multiplier that the mix wants for it, as far as the paused packs allow.
std::vector<WarpPack> deal_to_warps(const std::vector<PackRange>& fresh, const std::vector<WarpPack>& paused,
                                    WarpMix mix) {
  ByMultiplier<std::vector<WarpPack>> waiting;
  for (const WarpPack& pack : paused) waiting[pack.multiplier].push_back(pack);
  std::vector<WarpPack> packs;
  for (auto next = fresh.begin(); packs.size() < fresh.size() + paused.size();) {
    const Multiplier wanted = mix.of_warp(packs.size());
    std::vector<WarpPack>* from = &waiting[wanted];
    if (from->empty() && next != fresh.end()) {
      packs.push_back({*next++, wanted, false});
      continue;
    }
    if (from->empty()) from = waiting.integer.empty() ? &waiting.fp64 : &waiting.integer;
    packs.push_back(from->back());
    from->pop_back();
  }
  return packs;
}

}  // namespace

template <class W>
bool ResidentJobs<W>::admit(Job& job, Job* staged) {
  if (free_.empty()) {
    if (entries_.size() == most_slots_) return false;
    free_.push_back(entries_.size());
    entries_.emplace_back();
  }
  const uint32_t slot = free_.back();
  free_.pop_back();
  staged[order_.arrivals.size()] = job;
  order_.arrivals.push_back(slot);
  entries_[slot] = {&job, 0, {}};
  job.slot = slot + 1;
  return true;
}

template <class W>
const LaunchOrder& ResidentJobs<W>::order(std::span<Job* const> jobs, WarpMix mix, Job* staged) {
  order_.freed = take_freed();
  order_.arrivals.clear();
  std::vector<Job*> fresh;
  std::vector<uint32_t> paused;
  fresh.reserve(jobs.size());
  for (Job* job : jobs) {
    if (job->slot == 0 && !admit(*job, staged)) continue;
    entries_[job->slot - 1].paused_pack == 0 ? fresh.push_back(job) : paused.push_back(job->slot - 1);
  }
  order_.fresh = fresh.size();
  order_.packs = deal_to_warps(cut_packs<W>(fresh, kWarpSize), cut_paused_packs(paused, fresh.size()), mix);
  order_.slots.clear();
  for (const Job* job : fresh) order_.slots.push_back(job->slot - 1);
  order_.slots.insert(order_.slots.end(), paused.begin(), paused.end());
  return order_;
}

// Sorts the slots, which are to have the positions from `first` on.
template <class W>
std::vector<WarpPack> ResidentJobs<W>::cut_paused_packs(std::vector<uint32_t>& slots, uint32_t first) const {
  const auto pack_of = [this](uint32_t slot) { return entries_[slot].paused_pack; };
  std::ranges::sort(slots, {}, pack_of);
  std::vector<WarpPack> packs;
  for (uint32_t i = 0; i < slots.size(); i++) {
    if (i == 0 || pack_of(slots[i]) != pack_of(slots[i - 1]))
      packs.push_back({{first + i, 0}, entries_[slots[i]].multiplier, true});
    packs.back().count++;
  }
  return packs;
}

template <class W>
void ResidentJobs<W>::record(const JobReport* reports, const Job* ended) {
  for (const WarpPack& pack : order_.packs) {
    packs_so_far_++;
    for (const JobReport& report : std::span(reports + pack.first, pack.count)) {
      Entry& entry = entries_[report.slot];
      if (report.ended > 0) {
        *entry.job = ended[report.ended - 1];
        free_slot(report.slot);
      } else {
        W::apply_summary(*entry.job, report.summary);
        entry.paused_pack = report.is_paused ? packs_so_far_ : 0;
        entry.multiplier = pack.multiplier;
      }
    }
  }
}

template <class W>
void ResidentJobs<W>::release(std::span<Job* const> jobs) {
  for (const Job* job : jobs) {
    if (job->slot > 0 && job->slot <= entries_.size() && entries_[job->slot - 1].job == job)
      free_slot(job->slot - 1);
  }
}

template <class W>
void ResidentJobs<W>::free_slot(uint32_t slot) {
  std::exchange(entries_[slot].job, nullptr)->slot = 0;
  free_.push_back(slot);
  freed_.push_back(slot);
}

template <class W>
std::vector<uint32_t> ResidentJobs<W>::take_freed() {
  return std::exchange(freed_, {});
}

template class ResidentJobs<Actions>;
template class ResidentJobs<Chains>;

}  // namespace warpside
