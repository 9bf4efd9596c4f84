// The CPU back ends. Each is one descriptor, in a file that is compiled for its instructions.
#pragma once

#include <string>
#include <string_view>

#include "host/devices/cpu/kernel.h"
#include "warpside/engine_options.h"

namespace warpside {

struct CpuBackend {
  Backend id;
  std::string_view name;
  bool (*is_supported)();
  double seconds_per_product;  // of a pack at 512 bits, roughly
  CpuKernels kernels;
  // For the jobs of thin packs, or null. They have one lane, as much scratch and elements no larger.
  const CpuKernels* lone_kernels;
};

// The fastest one for kAuto. Throws std::runtime_error if this CPU cannot run it.
const CpuBackend& cpu_backend(Backend id);
// The reason that it would throw, or nothing.
std::string why_no_cpu_backend(Backend id);

extern const CpuBackend kPortableBackend;
// The rest exists only on x86-64. The tests are compiled for any such CPU, unlike the descriptors.
extern const CpuBackend kAvx2Backend;
extern const CpuBackend kIfmaBackend;
extern const CpuKernels kIfmaLoneKernels;
bool has_avx2_and_fma();
bool has_avx512_ifma();

}  // namespace warpside
