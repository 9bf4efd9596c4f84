#include "host/devices/cpu/current_modulus.h"

namespace warpside {

const void* PreparedModuli::find_or_add(const Modulus& p) {
  for (const Entry* entry = first_; entry != nullptr; entry = entry->next) {
    if (*entry->prepared == p) return entry->prepared;
  }
  auto* added = new Entry{prepare_(p), first_};
  while (!first_.compare_exchange_weak(added->next, added)) {
  }
  return added->prepared;
}

}  // namespace warpside
