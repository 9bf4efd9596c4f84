find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(nlohmann_json REQUIRED)

add_library(warpside devices/cpu/portable.cpp c_api/catalog.cpp)
warpside_add_unit(warpside engine checked_options.cpp engine.cpp evaluator.cpp operations.cpp request.cpp)
warpside_add_unit(warpside actions
  actions/action_task.cpp actions/convert.cpp actions/curves.cpp actions/keys.cpp actions/samples.cpp
  actions/sampling.cpp actions/sets.cpp actions/shake.cpp actions/shapes.cpp actions/stream_keys.cpp actions/workload.cpp)
warpside_add_unit(warpside loading actions/loaded_sets.cpp actions/plans.cpp actions/public_vectors.cpp)
# It runs once for a set, and nlohmann_json is slow to optimise any further.
target_sources(warpside PRIVATE actions/set_file.cpp)
set_property(SOURCE actions/set_file.cpp PROPERTY COMPILE_OPTIONS -Og)
warpside_add_unit(warpside c_api
  c_api/buffers.cpp c_api/calls.cpp c_api/convert.cpp c_api/engine.cpp c_api/long_call.cpp c_api/requests.cpp
  c_api/statuses.cpp)
warpside_add_unit(warpside chains
  chains/chain_task.cpp chains/compressed.cpp chains/encoding.cpp chains/fields.cpp chains/workload.cpp)
warpside_add_unit(warpside devices
  devices/find_devices.cpp devices/cpu/backend.cpp devices/cpu/cpu_device.cpp devices/cpu/cpu_group.cpp
  devices/cpu/current_modulus.cpp devices/cpu/pack_runner.cpp devices/cpu/time_slice.cpp
  devices/cuda/nvidia.cpp devices/cuda/resident_jobs.cpp)
warpside_add_unit(warpside scheduler
  scheduler/batch.cpp scheduler/call.cpp scheduler/fair_queue.cpp scheduler/policy.cpp scheduler/queue.cpp
  scheduler/speed_estimate.cpp scheduler/worker.cpp)
warpside_add_unit(warpside system
  system/bytes.cpp system/defaults.cpp system/integer.cpp system/locked_memory.cpp system/pages.cpp
  system/stack.cpp system/thread.cpp)
add_library(warpside::warpside ALIAS warpside)
set_target_properties(warpside PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# In a shared library, the kernels would otherwise call their own field primitives through a table.
target_compile_options(warpside PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fvisibility-inlines-hidden -fno-semantic-interposition>)
warpside_add_vector_sources(warpside ifma devices/cpu/ifma.cpp devices/cpu/ifma_lone.cpp)
warpside_add_vector_sources(warpside avx2 devices/cpu/avx2.cpp)
set_property(SOURCE c_api/catalog.cpp PROPERTY COMPILE_DEFINITIONS WARPSIDE_VERSION="${PROJECT_VERSION}")
target_include_directories(warpside PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_compile_features(warpside PUBLIC cxx_std_20)
set(dependencies warpside_kernels OpenSSL::Crypto PkgConfig::sodium ${CMAKE_DL_LIBS})

if(WARPSIDE_CUDA)
  target_sources(warpside PRIVATE
    devices/cuda/action_kernels.cu devices/cuda/chain_kernels.cu devices/cuda/local_memory.cu devices/cuda/regroup.cu
    devices/cuda/slots.cu)
  warpside_add_unit(warpside cuda
    devices/cuda/cuda_device.cpp devices/cuda/find_gpus.cpp devices/cuda/launcher.cpp devices/cuda/modulus.cpp
    devices/cuda/tuner.cpp)
  # Cards of sm_86 and sm_89 run the machine code of sm_80, so only the actions get their own.
  set(for_all ${gpu_architectures})
  if(80 IN_LIST for_all)
    set(for_actions ${for_all})
    list(FILTER for_actions INCLUDE REGEX "^8[69]$")
    list(FILTER for_all EXCLUDE REGEX "^8[69]$")
    warpside_machine_code_flags(flags ${for_actions})
    set_property(SOURCE devices/cuda/action_kernels.cu APPEND PROPERTY COMPILE_OPTIONS ${flags})
  endif()
  warpside_set_gpu_code(warpside ${for_all})
  list(APPEND dependencies CUDA::cudart)
else()
  target_sources(warpside PRIVATE devices/cuda/absent.cpp)
endif()

target_link_libraries(warpside PUBLIC Threads::Threads PRIVATE ${dependencies} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The tests and benchmarks need names that the shared library hides, so they get another of the same objects.
if(BUILD_SHARED_LIBS)
  target_link_options(warpside PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_property(TARGET warpside APPEND PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  add_library(warpside_internal SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:warpside>)
  set_target_properties(warpside_internal PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(warpside_internal PUBLIC include)
  target_link_libraries(warpside_internal PUBLIC Threads::Threads ${dependencies})
else()
  add_library(warpside_internal INTERFACE)
  target_link_libraries(warpside_internal INTERFACE warpside ${dependencies})
endif()
# For a library that goes into both kinds of program. Those that set USES_INTERNALS get that one.
add_library(warpside_of_program INTERFACE)
target_link_libraries(warpside_of_program INTERFACE
  $<IF:$<BOOL:$<TARGET_PROPERTY:USES_INTERNALS>>,warpside_internal,warpside>)

# The kernels touch nothing but their own jobs, and run thirty times slower under ThreadSanitizer.
if(WARPSIDE_SANITIZE STREQUAL "thread")
  set_property(SOURCE devices/cpu/portable.cpp devices/cpu/avx2.cpp devices/cpu/ifma.cpp devices/cpu/ifma_lone.cpp
               APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
endif()
