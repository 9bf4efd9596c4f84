// Measures each GPU's rates of IMAD.WIDE, of FP64 fused multiply-adds, and of field multiplications.
//
//   gpu_rates [EFFORT]     1000 keeps an H100 busy for about a tenth of a second for each figure
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

#include "host/devices/cuda/modulus.h"
#include "kernels/common/fp.h"
#include "kernels/fp_ptx/fp64.cuh"
#include "kernels/fp_ptx/integer.cuh"
#include "params/embedded.h"

namespace warpside::bench {
namespace {

constexpr int kChains = 8;
constexpr int kUnroll = 32;
constexpr int kBlock = 128;

// The chains feed one another, so that ptxas can hoist no product out of the loop.
__global__ void wide_products(uint32_t* sink, int loops, const void* /*modulus*/) {
  uint64_t sums[kChains];
  for (int k = 0; k < kChains; k++) sums[k] = threadIdx.x + k;
  for (int i = 0; i < loops; i++) {
    WARPSIDE_UNROLL
    for (int k = 0; k < kChains * kUnroll; k++) {
      asm volatile("mad.wide.u32 %0, %1, %2, %0;"
                   : "+l"(sums[k % kChains])
                   : "r"(static_cast<uint32_t>(sums[(k + 1) % kChains])), "r"(loops));
    }
  }
  for (int k = 1; k < kChains; k++) sums[0] ^= sums[k];
  *sink = static_cast<uint32_t>(sums[0] ^ sums[0] >> 32);
}

__global__ void fused_products(uint32_t* sink, int loops, const void* /*modulus*/) {
  double sums[kChains];
  for (int k = 0; k < kChains; k++) sums[k] = threadIdx.x + k;
  const double factor = 1.0 / (loops + 1);
  for (int i = 0; i < loops; i++) {
    WARPSIDE_UNROLL
    for (int k = 0; k < kChains * kUnroll; k++)
      sums[k % kChains] = __fma_rz(sums[k % kChains], factor, factor);
  }
  for (int k = 1; k < kChains; k++) sums[0] += sums[k];
  *sink = __double2loint(sums[0]);
}

template <class F, bool Square>
__global__ void field_products(uint32_t* sink, int loops, const void* modulus) {
  ptx::load_modulus<F::Field::kWords>(modulus);
  F x = F::encoded_one();
  x.limbs[0] ^= threadIdx.x;
  const F y = x;
  WARPSIDE_ROLLED
  for (int i = 0; i < loops; i++) {
    if (Square) {
      x.square_in_place();
    } else {
      x *= y;
    }
  }
  *sink = x.is_zero().bits;
}

class Meter {
 public:
  Meter(int ordinal, int effort)
      : effort_(effort), threads_(effort > 0 ? cuda::resident_threads(ordinal) : kBlock) {}

  // Billions of operations a second, for a kernel whose threads do `per_loop` of them in each loop.
  double rate(void (*kernel)(uint32_t*, int, const void*), int loops_per_mille, int per_loop,
              const void* modulus = nullptr, size_t shared_bytes = 0) const {
    const int loops = 1 + loops_per_mille * effort_ / 1000;
    std::chrono::duration<double> time{};
    for (int run = 0; run < 2; run++) {  // The first one loads the kernel and raises the clock.
      const auto start = std::chrono::steady_clock::now();
      kernel<<<threads_ / kBlock, kBlock, shared_bytes, stream_.get()>>>(sink_.get(), loops, modulus);
      cuda::check(cudaGetLastError(), "launch a measurement");
      stream_.wait();
      time = std::chrono::steady_clock::now() - start;
    }
    return 1e-9 * threads_ * loops * per_loop / time.count();
  }

  template <class F>
  void report_field(const char* multiplier) const {
    using Field = typename F::Field;
    constexpr ModulusLayout kLayout = ptx::kLayoutOf<Field>;
    const Modulus& p = std::ranges::find(kCatalog.fields, Field::kBits + 1, [](const FieldData& field) {
                         return kWidths[field.plan->width];
                       })->plan->modulus;
    const auto modulus = upload_modulus(lay_out_for_width<GpuFp64<Field>>(p), kLayout, stream_);
    const auto rate_of = [&](auto kernel) {
      return rate(kernel, 2'000'000 / (kLayout.limbs * kLayout.limbs), 1, modulus.get(),
                  kLayout.shared_bytes(kBlock / 32));
    };
    std::printf("  %4d bits, %s: %.4g G multiplications a second, %.4g G squarings\n", p.bits, multiplier,
                rate_of(field_products<F, false>), rate_of(field_products<F, true>));
  }

  template <class Field>
  void report_width() const {
    if constexpr (ptx::kLayoutOf<Field>.has_table()) report_field<Fp<GpuInteger<Field>>>("integer");
    report_field<Fp<GpuFp64<Field>>>("fp64");
  }

  template <class... Field>
  void report(FieldList<Field...> /*fields*/) const {
    const double wide_rate = rate(wide_products, 12'000, kChains * kUnroll);
    const double fused_rate = rate(fused_products, 6'000, kChains * kUnroll);
    std::printf("  IMAD.WIDE: %.5g G a second\n  FP64 FMA:  %.5g G a second\n", wide_rate, fused_rate);
    (report_width<Field>(), ...);
  }

 private:
  int effort_;
  int threads_;
  cuda::Stream stream_;
  cuda::DeviceArray<uint32_t> sink_ = cuda::device_array<uint32_t>(1);
};

}  // namespace
}  // namespace warpside::bench

int main(int argc, char** argv) try {
  using namespace warpside;
  const int effort = argc > 1 ? std::stoi(argv[1]) : 1000;
  int count = 0;
  cuda::check(cudaGetDeviceCount(&count), "find a GPU");
  for (int ordinal = 0; ordinal < count; ordinal++) {
    cudaDeviceProp properties{};
    cuda::check(cudaSetDevice(ordinal), "select the device");
    cuda::check(cudaGetDeviceProperties(&properties, ordinal), "describe a GPU");
    std::printf("GPU %d: %s, sm_%d%d, %d SMs\n", ordinal, properties.name, properties.major, properties.minor,
                properties.multiProcessorCount);
    bench::Meter(ordinal, effort).report(Widths{});
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "gpu_rates: %s\n", error.what());
  return 1;
}
