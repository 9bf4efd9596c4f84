find_package(OpenSSL REQUIRED COMPONENTS Crypto)

add_library(warpside
  system/bytes.cpp actions/convert.cpp devices/find_devices.cpp engine.cpp evaluator.cpp actions/keys.cpp system/locked_memory.cpp operations.cpp request.cpp devices/cuda/resident_jobs.cpp
  rounds.cpp samples.cpp actions/sampling.cpp self_test.cpp actions/sets.cpp devices/cuda/nvidia.cpp
  actions/shake.cpp actions/shapes.cpp actions/action_task.cpp system/thread.cpp chains/chain_task.cpp chains/compressed.cpp chains/encoding.cpp
  chains/fields.cpp chains/integer.cpp devices/cpu/cpu_device.cpp devices/cpu/pack_runner.cpp devices/cpu/portable_chains.cpp
  devices/cpu/portable_kernels.cpp devices/cpu/time_slice.cpp scheduler/batch.cpp scheduler/fair_queue.cpp
  scheduler/speed_estimate.cpp scheduler/policy.cpp scheduler/queue.cpp scheduler/worker.cpp)
add_library(warpside::warpside ALIAS warpside)
set_target_properties(warpside PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# In a shared library, the kernels would otherwise call their own field primitives through a table.
target_compile_options(warpside PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fvisibility-inlines-hidden -fno-semantic-interposition>)
warpside_add_vector_sources(warpside ifma
  devices/cpu/ifma_chains.cpp devices/cpu/ifma_kernels.cpp devices/cpu/ifma_lone_chains.cpp devices/cpu/ifma_lone_kernels.cpp)
warpside_add_vector_sources(warpside avx2 devices/cpu/avx2_chains.cpp devices/cpu/avx2_kernels.cpp)
target_include_directories(warpside PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(warpside PUBLIC cxx_std_20)
target_link_libraries(warpside PUBLIC warpside_kernels Threads::Threads PRIVATE OpenSSL::Crypto PkgConfig::sodium ${CMAKE_DL_LIBS})

if(WARPSIDE_CUDA)
  target_sources(warpside PRIVATE
    devices/cuda/action_kernels.cu devices/cuda/chain_kernels.cu devices/cuda/find_gpus.cpp devices/cuda/cuda_device.cpp devices/cuda/launcher.cpp
    devices/cuda/local_memory.cu devices/cuda/modulus.cpp devices/cuda/regroup.cu devices/cuda/slots.cu devices/cuda/tuner.cpp)
  # Cards of sm_86 and sm_89 run the machine code of sm_80, so only the actions get their own.
  set(for_all ${WARPSIDE_GPUS})
  if(80 IN_LIST for_all)
    set(for_actions ${for_all})
    list(FILTER for_actions INCLUDE REGEX "^8[69]$")
    list(FILTER for_all EXCLUDE REGEX "^8[69]$")
    warpside_machine_code_flags(flags ${for_actions})
    set_property(SOURCE devices/cuda/action_kernels.cu APPEND PROPERTY COMPILE_OPTIONS ${flags})
  endif()
  warpside_set_gpu_code(warpside ${for_all})
  target_link_libraries(warpside PRIVATE CUDA::cudart INTERFACE $<BUILD_INTERFACE:CUDA::cudart>)
else()
  target_sources(warpside PRIVATE devices/cuda/absent.cpp)
endif()

# The kernels touch nothing but their own jobs, and run thirty times slower under ThreadSanitizer.
if(WARPSIDE_SANITIZE STREQUAL "thread")
  set_property(SOURCE devices/cpu/portable_kernels.cpp devices/cpu/avx2_kernels.cpp devices/cpu/ifma_kernels.cpp devices/cpu/ifma_lone_kernels.cpp
                      devices/cpu/portable_chains.cpp devices/cpu/avx2_chains.cpp devices/cpu/ifma_chains.cpp devices/cpu/ifma_lone_chains.cpp
               APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()
