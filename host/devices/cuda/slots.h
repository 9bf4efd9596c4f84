// The memory in which a GPU keeps jobs from one launch to the next.
#pragma once

#include <cstddef>
#include <cstdint>

#include "host/devices/cuda/runtime.h"

namespace warpside {

// Sizes are multiples of four bytes, and pointers are to device memory. The work is queued on the stream.
class Slots {
 public:
  explicit Slots(size_t slot_bytes) : slot_bytes_(slot_bytes) {}

  // Keeps what the slots hold, and wipes the memory that they leave.
  void grow_to(size_t count, const cuda::Stream& stream);

  // Puts job i of `jobs` at the start of slot numbers[i].
  void fill(const uint32_t* numbers, size_t count, const void* jobs, size_t job_bytes,
            const cuda::Stream& stream);
  void zero(const uint32_t* numbers, size_t count, const cuda::Stream& stream);

  [[nodiscard]] std::byte* data() const { return memory_.get(); }
  [[nodiscard]] size_t slot_bytes() const { return slot_bytes_; }
  [[nodiscard]] size_t count() const { return count_; }

 private:
  size_t slot_bytes_;
  size_t count_ = 0;
  cuda::DeviceArray<std::byte> memory_;
};

}  // namespace warpside
