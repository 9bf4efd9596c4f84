#include "host/devices/cuda/modulus.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "kernels/common/radix.h"

namespace warpside {
namespace {

using Limbs = std::vector<uint32_t>;

// x / 2^8 mod p, for x < p.
Limbs without_a_byte(const Limbs& x, const Limbs& p) {
  const uint64_t q = x[0] * minus_inverse_of(p[0]) % 256;
  Limbs sum(x.size() + 1);
  uint64_t carry = 0;
  for (size_t i = 0; i < sum.size(); i++) {
    carry = (carry >> 32) + (i < x.size() ? x[i] + q * p[i] : 0);
    sum[i] = static_cast<uint32_t>(carry);
  }
  for (size_t i = 0; i < x.size(); i++) sum[i] = sum[i] >> 8 | sum[i + 1] << 24;
  sum.pop_back();
  return sum;
}

}  // namespace

std::vector<uint32_t> lay_out_modulus(std::span<const uint32_t> modulus, ModulusLayout layout) {
  Limbs p(modulus.begin(), modulus.end());
  p.resize(layout.limbs);
  std::vector<uint32_t> words(4 * layout.size());
  words[4 * layout.header() + offsetof(ModulusHeader, minus_inverse) / 4] =
      static_cast<uint32_t>(minus_inverse_of(p[0]));
  for (int i = 0; i < layout.limbs; i++) {
    words[4 * layout.modulus() + i] = p[i];
    words[4 * layout.twice_modulus() + i] = p[i] << 1 | (i > 0 ? p[i - 1] >> 31 : 0);
  }
  if (!layout.has_table()) return words;

  auto* const bytes = reinterpret_cast<uint8_t*>(words.data());
  Limbs row(layout.limbs);
  row[0] = 1;
  for (int k = 4 * layout.limbs - 1; k >= 0; k--) {
    row = without_a_byte(row, p);
    for (int column = 0; column < 4 * layout.limbs; column++)
      bytes[layout.byte_of_table(k, column)] = row[column / 4] >> 8 * (column % 4);
  }
  return words;
}

cuda::DeviceArray<uint32_t> upload_modulus(std::vector<uint32_t> words, ModulusLayout layout,
                                           const cuda::Stream& stream) {
  auto uploaded = cuda::device_array<uint32_t>(words.size());
  const void* table = uploaded.get() + 4 * layout.table();
  std::memcpy(&words[4 * layout.header() + offsetof(ModulusHeader, table) / 4],
              static_cast<const void*>(&table), sizeof table);
  stream.upload(uploaded.get(), words.data(), words.size());
  stream.wait();
  return uploaded;
}

}  // namespace warpside
