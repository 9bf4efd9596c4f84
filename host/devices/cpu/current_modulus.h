// Chooses the prime for which this thread's kernels compute. See kernels/common/field.h.
#pragma once

#include "host/system/append_only_list.h"
#include "kernels/common/field.h"

namespace warpside {

// The PreparedModulus of each prime that one back end has met at one width.
class PreparedModuli {
 public:
  using Prepare = const Modulus* (*)(const Modulus&);

  constexpr explicit PreparedModuli(Prepare prepare) : prepare_(prepare) {}

  const void* find_or_add(const Modulus& p);

 private:
  Prepare prepare_;
  AppendOnlyList<const Modulus*> prepared_;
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
