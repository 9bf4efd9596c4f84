// Chooses the prime for which this thread's kernels compute. See kernels/common/field.h.
#pragma once

#include <atomic>

#include "kernels/common/field.h"

namespace warpside {

// The PreparedModulus of each prime that one back end has met at one width. They are never freed. There is no
// lock, which a fork could leave held, and so two threads may both add a prime.
class PreparedModuli {
 public:
  using Prepare = const Modulus* (*)(const Modulus&);

  constexpr explicit PreparedModuli(Prepare prepare) : prepare_(prepare) {}

  const void* find_or_add(const Modulus& p);

 private:
  struct Entry {
    const Modulus* prepared;
    const Entry* next;
  };

  Prepare prepare_;
  std::atomic<const Entry*> first_ = nullptr;
};

template <class Constants>
inline constinit PreparedModuli prepared_moduli([](const Modulus& p) -> const Modulus* {
  return &(new PreparedModulus<Constants>(p))->modulus;
});

template <class B>
WARPSIDE_INLINE void make_current(const Modulus& p) {
  if constexpr (!Fixed<typename B::Field>)
    modulus_of_thread = prepared_moduli<typename B::Constants>.find_or_add(p);
}

}  // namespace warpside
