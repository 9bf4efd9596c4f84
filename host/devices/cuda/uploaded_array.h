// A GPU's copy of constant data, which is uploaded again only when other data is asked for.
#pragma once

#include <span>
#include <utility>

#include "host/devices/cuda/runtime.h"

namespace warpside {

// It knows what it holds by its address on the host.
class UploadedArray {
 public:
  // Returns the copy in the current device's memory, or null if there are no values.
  template <class T>
  const T* of(std::span<const T> values, const cuda::Stream& stream) {
    if (values.empty()) return nullptr;
    const void* before = std::exchange(source_, nullptr);  // in case what follows throws
    T* const copy = copy_.room_for<T>(values.size());
    if (before != values.data()) stream.upload(copy, values.data(), values.size());
    source_ = values.data();
    return copy;
  }

 private:
  const void* source_ = nullptr;
  cuda::DeviceBuffer copy_;
};

}  // namespace warpside
