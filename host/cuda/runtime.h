// Checked calls to the CUDA runtime, and owners of its resources.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

namespace warpside::cuda {

inline void check(cudaError_t error, const char* doing) {
  if (error != cudaSuccess)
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

}  // namespace warpside::cuda
