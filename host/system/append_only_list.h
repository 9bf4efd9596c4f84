// A list of values that are made on first use, and never moved or freed. Thread safe.
//
// There is no lock, which a fork could leave held, and so two threads may both add the same value.
#pragma once

#include <atomic>

namespace warpside {

template <class T>
class AppendOnlyList {
 public:
  // A value for which matches(value) holds, or else a new one from make().
  template <class Matches, class Make>
  const T& find_or_add(Matches matches, Make make) {
    for (const Entry* entry = first_; entry != nullptr; entry = entry->next) {
      if (matches(entry->value)) return entry->value;
    }
    auto* added = new Entry{make(), first_};
    while (!first_.compare_exchange_weak(added->next, added)) {
    }
    return added->value;
  }

 private:
  struct Entry {
    T value;
    const Entry* next;
  };

  std::atomic<const Entry*> first_ = nullptr;
};

}  // namespace warpside
