// The GPU's integer products and its reduction on the tensor cores against GMP, at the ends of their ranges.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "host/devices/cuda/modulus.h"
#include "kernels/fp_ptx/tensor.cuh"
#include "tests/support/reference.h"
#include "warpside/engine.h"

namespace warpside::testing {

template <int N>
struct Lane {
  ptx::Words<N> a;
  ptx::Words<N> b;
  ptx::Words<2 * N + 1> t;
  ptx::Words<2 * N> product;
  ptx::Words<2 * N> square;
  ptx::Words<N + 1> folded;               // a
  ptx::Words<N> reduced;                  // t
  std::array<uint32_t, 2> nonzero_words;  // in the warp's exchange, before its wipe and after
};

template <int N>
__global__ void run_lanes(const void* modulus, Lane<N>* lanes) {
  using Reduction = ptx::TensorReduction<N>;
  constexpr ModulusLayout kLayout = Reduction::kLayout;
  ptx::load_modulus<N>(modulus);
  Lane<N>& lane = lanes[blockIdx.x * blockDim.x + threadIdx.x];
  lane.product = ptx::product<false>(lane.a, lane.b);
  lane.square = ptx::product<true>(lane.a, lane.a);
  lane.folded = Reduction::fold(lane.a).total();
  lane.reduced = Reduction::reduce(lane.t);
  const auto* exchange = reinterpret_cast<const volatile uint32_t*>(
      shared_vectors + kLayout.table() + threadIdx.x / 32 * kLayout.exchange_size());
  for (uint32_t& count : lane.nonzero_words) {
    __syncwarp();
    count = 0;
    WARPSIDE_ROLLED
    for (int i = 0; i < 4 * kLayout.exchange_size(); i++) count += exchange[i] != 0 ? 1 : 0;
    Reduction::wipe();
  }
}

namespace {

template <int N>
ptx::Words<N> words_of(const Int& n) {
  ptx::Words<N> words{};
  mpz_export(words.data(), nullptr, -1, 4, 0, 0, n.get_mpz_t());
  return words;
}

template <int N>
Int value_of(const ptx::Words<N>& words) {
  Int n;
  mpz_import(n.get_mpz_t(), N, -1, 4, 0, 0, words.data());
  return n;
}

template <class T>
class GpuTensor : public ::testing::Test {
 protected:
  static constexpr int N = T::value;
  static constexpr ModulusLayout kLayout{N};

  void SetUp() override {
    if (const std::string reason = why_unavailable(Backend::kCuda); !reason.empty()) GTEST_SKIP() << reason;
    gmp_randinit_default(state_);
  }
  void TearDown() override {
    if (!IsSkipped()) gmp_randclear(state_);
  }

  // With long runs of ones and zeros.
  Int random(int bits) {
    Int n;
    mpz_rrandomb(n.get_mpz_t(), state_, bits);
    return n;
  }

  // Two warps in each of two blocks. Their halves are all ones, zero or equal in every combination.
  std::vector<Lane<N>> lanes_for(const Int& p) {
    const Int ones = (Int(1) << 32 * N) - 1;
    const Int half = (Int(1) << 16 * N) - 1;
    const std::vector<Int> ends{ones, 0, 1, half, ones - half, half + 2, ones - 1};
    const Int most = (p << 32 * N + 15) - 1;
    std::vector<Lane<N>> lanes(128);
    for (size_t i = 0; i < lanes.size(); i++) {
      const bool is_end = i < ends.size() * ends.size();
      lanes[i].a = words_of<N>(is_end ? ends[i % ends.size()] : random(32 * N - i % 3));
      lanes[i].b = words_of<N>(is_end ? ends[i / ends.size()] : random(32 * N - i % 2));
      lanes[i].t =
          words_of<2 * N + 1>(is_end ? Int(most - ends[i % ends.size()]) : Int(random(64 * N + 15) % most));
    }
    return lanes;
  }

  static void run(std::vector<uint32_t> modulus, std::vector<Lane<N>>& lanes) {
    const cuda::Stream stream;
    const auto uploaded = upload_modulus(std::move(modulus), kLayout, stream);
    cuda::DeviceBuffer buffer;
    Lane<N>* const on_device = buffer.upload(lanes, stream);
    run_lanes<N><<<lanes.size() / 64, 64, kLayout.shared_bytes(2), stream.get()>>>(uploaded.get(), on_device);
    cuda::check(cudaGetLastError(), "launch the lanes");
    stream.download(lanes.data(), on_device, lanes.size());
    stream.wait();
  }

 private:
  gmp_randstate_t state_;
};

template <int N>
using Limbs = std::integral_constant<int, N>;
using Sizes = ::testing::Types<Limbs<2>, Limbs<14>, Limbs<16>, Limbs<20>, Limbs<24>, Limbs<32>, Limbs<64>>;
TYPED_TEST_SUITE(GpuTensor, Sizes);

// One kernel serves every modulus, up to the largest whose Sums fit.
TYPED_TEST(GpuTensor, ProductsAndReductionsEqualGmpForAnyModulus) {
  constexpr int N = TestFixture::N;
  for (const Int& p :
       {Int((Int(0x7fff0000) << 32 * (N - 1)) - 1), Int(this->random(32 * N - 5) | 1), Int(419)}) {
    auto lanes = this->lanes_for(p);
    this->run(lay_out_modulus(words_of<N>(p), this->kLayout), lanes);
    for (const Lane<N>& lane : lanes) {
      const Int a = value_of(lane.a);
      const Int reduced = value_of(lane.reduced);
      ASSERT_EQ(value_of(lane.product), a * value_of(lane.b));
      ASSERT_EQ(value_of(lane.square), a * a);
      ASSERT_EQ(((value_of(lane.folded) << 32 * N) - a) % p, 0) << a << " mod " << p;
      ASSERT_EQ(((reduced << 32 * (N + 1)) - value_of(lane.t)) % p, 0) << value_of(lane.t) << " mod " << p;
      ASSERT_LT(reduced << 15, (p << 15) + p);
    }
  }
}

// No modulus has such a table. With an operand of all ones, it makes every column as large as it can be.
TYPED_TEST(GpuTensor, ColumnsThatAreFullToTheBrimDoNotOverflow) {
  constexpr int N = TestFixture::N;
  std::vector<uint32_t> modulus(4 * this->kLayout.size());
  for (int row = 0; row < 4 * N; row++) {
    for (int column = 0; column < 4 * N; column++)
      reinterpret_cast<uint8_t*>(modulus.data())[this->kLayout.byte_of_table(row, column)] = 0xff;
  }
  auto lanes = this->lanes_for(3);
  this->run(modulus, lanes);
  for (const Lane<N>& lane : lanes) {
    Int sum_of_bytes;
    for (Int a = value_of(lane.a); a != 0; a >>= 8) sum_of_bytes += a % 256;
    ASSERT_EQ(value_of(lane.folded), sum_of_bytes * ((Int(1) << 32 * N) - 1));
  }
}

TYPED_TEST(GpuTensor, TheWipeLeavesNothingInTheExchange) {
  auto lanes = this->lanes_for(419);
  this->run(lay_out_modulus(words_of<TestFixture::N>(419), this->kLayout), lanes);
  for (const auto& lane : lanes) {
    ASSERT_GT(lane.nonzero_words[0], 0U);
    ASSERT_EQ(lane.nonzero_words[1], 0U);
  }
}

}  // namespace
}  // namespace warpside::testing
