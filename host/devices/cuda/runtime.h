// Checked calls to the CUDA runtime, and owners of its resources.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpside::cuda {

inline void check(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again, though a GPU that is out of memory still
                       // works.
  throw std::runtime_error(std::string("CUDA failed to ") + doing + ": " + cudaGetErrorString(error));
}

inline int attribute(cudaDeviceAttr which, int ordinal) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, ordinal), "describe a GPU");
  return value;
}

inline int resident_threads(int ordinal) {
  return attribute(cudaDevAttrMultiProcessorCount, ordinal) *
         attribute(cudaDevAttrMaxThreadsPerMultiProcessor, ordinal);
}

// For each thread.
template <class Argument>
size_t local_bytes(void (*kernel)(Argument)) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel)), "describe a kernel");
  return attributes.localSizeBytes;
}

// A destructor cannot throw. A release fails only on a broken context, which the call that broke it
// has reported, so the error is only cleared.
template <auto Release>
struct Releaser {
  template <class Handle>
  void operator()(Handle handle) const {
    if (Release(handle) != cudaSuccess) cudaGetLastError();
  }
};

template <class T>
using DeviceArray = std::unique_ptr<T, Releaser<cudaFree>>;
template <class T>
using PinnedArray = std::unique_ptr<T, Releaser<cudaFreeHost>>;

template <class T>
DeviceArray<T> device_array(size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "allocate device memory");
  return DeviceArray<T>(static_cast<T*>(memory));
}

template <class T>
PinnedArray<T> pinned_array(size_t count) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(T)), "allocate pinned memory");
  return PinnedArray<T>(static_cast<T*>(memory));
}

using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;

inline Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "create an event");
  return Event(event);
}

// A stream of the current device.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

  template <class T>
  void upload(T* device, const T* host, size_t count) const {
    check(cudaMemcpyAsync(device, host, count * sizeof(T), cudaMemcpyHostToDevice, get()),
          "copy to the device");
  }

  template <class T>
  void download(T* host, const T* device, size_t count) const {
    check(cudaMemcpyAsync(host, device, count * sizeof(T), cudaMemcpyDeviceToHost, get()),
          "copy from the device");
  }

  template <class T>
  void copy(T* to, const T* from, size_t count) const {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDeviceToDevice, get()),
          "copy on the device");
  }

  template <class T>
  void zero(T* device, size_t count) const {
    check(cudaMemsetAsync(device, 0, count * sizeof(T), get()), "clear device memory");
  }

  void record(const Event& event) const { check(cudaEventRecord(event.get(), get()), "record an event"); }

  // Sleeps rather than spins, to leave the core to the CPU workers.
  void wait() const {
    record(event_);
    check(cudaEventSynchronize(event_.get()), "run a kernel");
  }

 private:
  std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>> stream_;
  Event event_ = make_event(cudaEventBlockingSync | cudaEventDisableTiming);
};

// Memory that grows as needed, and then loses what it held.
template <class Array, Array (*Allocate)(size_t)>
class Buffer {
 public:
  template <class T>
  [[nodiscard]] bool has_room_for(size_t count) const {
    return count * sizeof(T) <= bytes_;
  }

  template <class T>
  T* room_for(size_t count) {
    if (!has_room_for<T>(count)) {
      const size_t bytes = std::max(count * sizeof(T), bytes_ + bytes_ / 2);
      memory_.reset();
      bytes_ = 0;
      memory_ = Allocate(bytes);
      bytes_ = bytes;
    }
    return reinterpret_cast<T*>(memory_.get());
  }

  [[nodiscard]] std::span<const std::byte> bytes() const { return {memory_.get(), bytes_}; }

  // The values must last until the stream has copied them.
  template <class T>
  T* upload(const std::vector<T>& values, const Stream& stream) {
    T* const device = room_for<T>(values.size());
    if (!values.empty()) stream.upload(device, values.data(), values.size());
    return device;
  }

 private:
  Array memory_;
  size_t bytes_ = 0;
};

using DeviceBuffer = Buffer<DeviceArray<std::byte>, device_array<std::byte>>;
using PinnedBuffer = Buffer<PinnedArray<std::byte>, pinned_array<std::byte>>;

}  // namespace warpside::cuda
