#include "host/devices/cpu/current_modulus.h"

namespace warpside {

const void* PreparedModuli::find_or_add(const Modulus& p) {
  return prepared_.find_or_add([&](const Modulus* known) { return *known == p; },
                               [&] { return prepare_(p); });
}

}  // namespace warpside
