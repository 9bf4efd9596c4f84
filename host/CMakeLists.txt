find_package(OpenSSL REQUIRED COMPONENTS Crypto)

add_library(warpside STATIC
  bytes.cpp convert.cpp crews.cpp engine.cpp keys.cpp operations.cpp queue.cpp request.cpp sampling.cpp
  sets.cpp shake.cpp shapes.cpp task.cpp worker.cpp cpu/cpu_device.cpp cpu/portable_kernels.cpp)
add_library(warpside::warpside ALIAS warpside)
warpside_add_ifma_sources(warpside cpu/ifma_kernels.cpp)
target_include_directories(warpside PUBLIC include)
target_link_libraries(warpside PUBLIC warpside_kernels Threads::Threads PRIVATE OpenSSL::Crypto PkgConfig::sodium)

if(WARPSIDE_CUDA)
  target_sources(warpside PRIVATE cuda/crew.cpp cuda/cuda_device.cpp cuda/kernels.cu cuda/local_memory.cu cuda/regroup.cu)
  target_link_libraries(warpside PUBLIC CUDA::cudart)
else()
  target_sources(warpside PRIVATE cuda/absent.cpp)
endif()

# The kernels touch nothing but their own jobs, and run thirty times slower under ThreadSanitizer.
if(WARPSIDE_SANITIZE STREQUAL "thread")
  set_property(SOURCE cpu/portable_kernels.cpp cpu/ifma_kernels.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()
