find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)

add_executable(kernel_bench kernel_bench.cpp portable_loops.cpp)
warpside_add_vector_sources(kernel_bench ifma ifma_lone_loops.cpp ifma_loops.cpp)
warpside_add_vector_sources(kernel_bench avx2 avx2_loops.cpp)
target_link_libraries(kernel_bench PRIVATE warpside_internal benchmark::benchmark)

add_executable(call_bench call_bench.cpp)
target_link_libraries(call_bench PRIVATE warpside benchmark::benchmark_main)

enable_language(C)
foreach(language c cpp)
  add_executable(derive_${language} bindings/derive.${language})
  target_link_libraries(derive_${language} PRIVATE warpside)
endforeach()

add_executable(timing_test timing_test.cpp)
target_link_libraries(timing_test PRIVATE warpside_internal CLI11::CLI11)

if(WARPSIDE_SERVICE)
  add_executable(stream_bench stand_in.cpp stream_bench.cpp)
  target_link_libraries(stream_bench PRIVATE warpside_service CLI11::CLI11)
  set_property(TARGET stream_bench PROPERTY USES_INTERNALS ON)
  if(WARPSIDE_CUDA)
    target_sources(stream_bench PRIVATE card.cpp)
    target_compile_definitions(stream_bench PRIVATE WARPSIDE_CUDA)
  endif()
endif()

# These only drive the library, and CLI11 is slow to optimise.
set_source_files_properties(gpu_batch.cpp timing_test.cpp PROPERTIES COMPILE_OPTIONS -Og)

if(WARPSIDE_CUDA)
  add_executable(gpu_batch gpu_batch.cpp)
  target_link_libraries(gpu_batch PRIVATE warpside_internal CLI11::CLI11)
  add_executable(gpu_rates gpu_rates.cu)
  # To keep the bundle small, its code for later cards is left to the driver. That of sm_80 serves sm_86 and sm_89.
  set(rated_gpus ${gpu_architectures})
  list(FILTER rated_gpus INCLUDE REGEX "^[89]0$")
  warpside_set_gpu_code(gpu_rates ${rated_gpus})
  target_link_libraries(gpu_rates PRIVATE warpside_internal)
endif()
