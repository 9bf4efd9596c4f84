find_package(OpenSSL REQUIRED COMPONENTS Crypto)

add_library(warpside
  bytes.cpp convert.cpp crews.cpp engine.cpp keys.cpp locked_memory.cpp operations.cpp request.cpp resident_jobs.cpp
  rounds.cpp samples.cpp sampling.cpp self_test.cpp sets.cpp nvidia.cpp
  shake.cpp shapes.cpp task.cpp thread.cpp chains/chain_task.cpp chains/compressed.cpp chains/encoding.cpp
  chains/fields.cpp chains/integer.cpp cpu/cpu_device.cpp cpu/pack_runner.cpp cpu/portable_chains.cpp
  cpu/portable_kernels.cpp cpu/time_slice.cpp scheduler/batch.cpp scheduler/line.cpp
  scheduler/pace.cpp scheduler/policy.cpp scheduler/queue.cpp scheduler/worker.cpp)
add_library(warpside::warpside ALIAS warpside)
set_target_properties(warpside PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# In a shared library, the kernels would otherwise call their own field primitives through a table.
target_compile_options(warpside PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fvisibility-inlines-hidden -fno-semantic-interposition>)
warpside_add_vector_sources(warpside ifma
  cpu/ifma_chains.cpp cpu/ifma_kernels.cpp cpu/ifma_lone_chains.cpp cpu/ifma_lone_kernels.cpp)
warpside_add_vector_sources(warpside avx2 cpu/avx2_chains.cpp cpu/avx2_kernels.cpp)
target_include_directories(warpside PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(warpside PUBLIC cxx_std_20)
target_link_libraries(warpside PUBLIC warpside_kernels Threads::Threads PRIVATE OpenSSL::Crypto PkgConfig::sodium ${CMAKE_DL_LIBS})

if(WARPSIDE_CUDA)
  target_sources(warpside PRIVATE
    cuda/action_kernels.cu cuda/chain_kernels.cu cuda/crew.cpp cuda/cuda_device.cpp cuda/launcher.cpp
    cuda/local_memory.cu cuda/modulus.cpp cuda/regroup.cu cuda/slots.cu cuda/tuner.cpp)
  # Cards of sm_86 and sm_89 run the machine code of sm_80, so only the actions get their own.
  set(for_all ${WARPSIDE_GPUS})
  if(80 IN_LIST for_all)
    set(for_actions ${for_all})
    list(FILTER for_actions INCLUDE REGEX "^8[69]$")
    list(FILTER for_all EXCLUDE REGEX "^8[69]$")
    warpside_machine_code_flags(flags ${for_actions})
    set_property(SOURCE cuda/action_kernels.cu APPEND PROPERTY COMPILE_OPTIONS ${flags})
  endif()
  warpside_set_gpu_code(warpside ${for_all})
  target_link_libraries(warpside PRIVATE CUDA::cudart INTERFACE $<BUILD_INTERFACE:CUDA::cudart>)
else()
  target_sources(warpside PRIVATE cuda/absent.cpp)
endif()

# The kernels touch nothing but their own jobs, and run thirty times slower under ThreadSanitizer.
if(WARPSIDE_SANITIZE STREQUAL "thread")
  set_property(SOURCE cpu/portable_kernels.cpp cpu/avx2_kernels.cpp cpu/ifma_kernels.cpp cpu/ifma_lone_kernels.cpp
                      cpu/portable_chains.cpp cpu/avx2_chains.cpp cpu/ifma_chains.cpp cpu/ifma_lone_chains.cpp
               APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()
