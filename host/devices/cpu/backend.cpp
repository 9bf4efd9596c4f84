#include "host/devices/cpu/backend.h"

#include <array>
#include <stdexcept>

namespace warpside {
namespace {

constexpr std::array kFastestFirst {
#if defined(__x86_64__) && !defined(WARPSIDE_WITHOUT_IFMA)
  &kIfmaBackend,
#endif
#if defined(__x86_64__) && !defined(WARPSIDE_WITHOUT_AVX2)
      &kAvx2Backend,
#endif
      &kPortableBackend
};

const CpuBackend* find_supported(Backend id) {
  for (const CpuBackend* backend : kFastestFirst) {
    if ((id == backend->id || id == Backend::kAuto) && backend->is_supported()) return backend;
  }
  return nullptr;
}

}  // namespace

#ifdef __x86_64__
// These also check that the operating system saves the registers.
bool has_avx2_and_fma() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
bool has_avx512_ifma() { return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma"); }
#endif

std::string why_no_cpu_backend(Backend id) {
  if (find_supported(id) != nullptr) return {};
  if (id == Backend::kCuda) return "this needs a CPU back end";
  return id == Backend::kAvx512 ? "this CPU has no AVX-512 IFMA" : "this CPU has no AVX2 with FMA";
}

const CpuBackend& cpu_backend(Backend id) {
  if (const CpuBackend* backend = find_supported(id)) return *backend;
  throw std::runtime_error(why_no_cpu_backend(id));
}

}  // namespace warpside
