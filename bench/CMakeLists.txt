find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)

add_executable(kernel_bench kernel_bench.cpp portable_loops.cpp)
warpside_add_vector_sources(kernel_bench ifma ifma_lone_loops.cpp ifma_loops.cpp)
warpside_add_vector_sources(kernel_bench avx2 avx2_loops.cpp)
target_link_libraries(kernel_bench PRIVATE warpside benchmark::benchmark)

add_executable(call_bench call_bench.cpp)
target_link_libraries(call_bench PRIVATE warpside benchmark::benchmark_main)

add_executable(timing_test timing_test.cpp)
target_link_libraries(timing_test PRIVATE warpside CLI11::CLI11)

if(WARPSIDE_SERVICE)
  add_executable(stream_bench stand_in.cpp stream_bench.cpp)
  target_link_libraries(stream_bench PRIVATE warpside_service CLI11::CLI11)
  if(WARPSIDE_CUDA)
    target_sources(stream_bench PRIVATE card.cpp)
    target_compile_definitions(stream_bench PRIVATE WARPSIDE_CUDA)
  endif()
endif()

if(WARPSIDE_CUDA)
  add_executable(gpu_rates gpu_rates.cu)
  warpside_set_gpu_code(gpu_rates ${WARPSIDE_GPUS})
  target_link_libraries(gpu_rates PRIVATE warpside)
endif()
