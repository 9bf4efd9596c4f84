set(WARPSIDE_SHARED "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "An optional folder with tools/cudasim and vectors/public")

warpside_embed(warpside_toy_params "${CMAKE_CURRENT_SOURCE_DIR}/params" tests/toy
  --namespace warpside::toy --widths 64)

# To keep the build short, the tests' own kernels are left to the driver on cards other than the H100.
set(test_gpus ${gpu_architectures})
list(FILTER test_gpus INCLUDE REGEX "^90$")

add_library(warpside_rigs STATIC support/direct.cpp)
if(NOT WARPSIDE_SANITIZE STREQUAL "thread")  # Only the host has threads.
  target_sources(warpside_rigs PRIVATE support/portable_rig.cpp support/rig.cpp)
  warpside_add_vector_sources(warpside_rigs ifma support/ifma_lone_rig.cpp support/ifma_rig.cpp)
  warpside_add_vector_sources(warpside_rigs avx2 support/avx2_rig.cpp)
  set(for_every_back_end
    kernels/action_test.cpp kernels/curve_test.cpp kernels/field_test.cpp kernels/isogeny_test.cpp host/vectors_test.cpp)
endif()
target_link_libraries(warpside_rigs PUBLIC warpside_internal warpside_toy_params)
if(WARPSIDE_CUDA)
  target_sources(warpside_rigs PRIVATE support/cuda_rig.cu)
  warpside_set_gpu_code(warpside_rigs ${test_gpus})
  target_compile_definitions(warpside_rigs PRIVATE WARPSIDE_CUDA)
  # Prefixes a command to run it on a simulated GPU.
  if(EXISTS "${WARPSIDE_SHARED}/tools/cudasim/cudasim")
    set(cudasim "${Python3_EXECUTABLE}" "${WARPSIDE_SHARED}/tools/cudasim/cudasim")
  endif()
endif()

# Tests with the label `long` are for `make test-all`, and those named slow.* for `make test-slow`.

# Adds a test that skips, and says why, unless `condition` holds.
function(add_test_if condition reason name)
  if(condition)
    add_test(NAME ${name} COMMAND ${ARGN})
  else()
    add_test(NAME ${name} COMMAND sh -c "echo 'skipped: ${reason}'; exit 77")
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 3000)
endfunction()
set(no_cudasim "this needs a build with CUDA, and the simulator cudasim")

if(WARPSIDE_SERVICE)
  add_subdirectory(fuzz)
endif()
add_subdirectory(constant_time)
if(WARPSIDE_SANITIZE STREQUAL "memory")
  return()  # It would need instrumented builds of every library.
endif()

find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(gmpxx REQUIRED IMPORTED_TARGET gmpxx)
configure_file(data/vectors.json "${PROJECT_BINARY_DIR}/share/vectors.json" COPYONLY)

add_library(device_tests OBJECT)
warpside_add_unit(device_tests kernels support/reference.cpp support/vectors.cpp ${for_every_back_end})
target_link_libraries(device_tests PUBLIC
  warpside_rigs GTest::gtest_main nlohmann_json::nlohmann_json PkgConfig::gmpxx PkgConfig::sodium)
add_executable(warpside_tests)
warpside_add_unit(warpside_tests scheduler
  support/simulation.cpp host/cpu_slices_test.cpp host/finding_gpus_test.cpp host/queue_test.cpp host/scheduler_test.cpp
  host/wiping_test.cpp host/workload_test.cpp)
warpside_add_unit(warpside_tests calls
  host/c_api_test.cpp host/encodings_test.cpp host/engine_test.cpp host/keys_test.cpp host/loaded_sets_test.cpp
  host/typed_calls_test.cpp)
target_compile_definitions(warpside_tests PRIVATE WARPSIDE_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(warpside_tests PRIVATE device_tests)
if(NOT WARPSIDE_SANITIZE STREQUAL "thread")
  # These instantiate kernels of their own, and so are optimised like the product.
  add_library(own_kernel_tests OBJECT)
  warpside_add_unit(own_kernel_tests kernels
    kernels/failure_test.cpp kernels/fault_test.cpp kernels/fourier_test.cpp kernels/pieces_test.cpp
    kernels/validation_test.cpp)
  target_link_libraries(own_kernel_tests PRIVATE device_tests)
  # gcc 12 merges the subscripts of arrays of different sizes, and then warns of the larger one's bounds.
  target_compile_options(own_kernel_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-icf>)
  target_link_libraries(warpside_tests PRIVATE own_kernel_tests)
endif()
# The other tests leave their work to the rigs and to GMP, so they are compiled for size, or else for a short build.
if(NOT WARPSIDE_SANITIZE)
  target_compile_options(device_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Os>)  # They go into the bundle.
  target_compile_options(warpside_tests PRIVATE -Og)
endif()
if(WARPSIDE_CUDA)
  target_sources(device_tests PRIVATE host/gpu_wiping_test.cu kernels/tensor_test.cu)
  warpside_add_unit(device_tests gpu host/gpu_device_test.cpp host/regroup_test.cpp host/tuner_test.cpp)
  warpside_set_gpu_code(device_tests ${test_gpus})
  if(NOT WARPSIDE_SANITIZE)
    # For the bundle. Its own rig.cpp keeps the linker from taking in the CPU back ends' rigs.
    add_executable(gpu_tests support/rig.cpp)
    target_compile_definitions(gpu_tests PRIVATE
      WARPSIDE_CUDA WARPSIDE_WITHOUT_IFMA WARPSIDE_WITHOUT_AVX2 WARPSIDE_WITHOUT_PORTABLE)
    target_link_libraries(gpu_tests PRIVATE device_tests)
  endif()
endif()
if(WARPSIDE_SERVICE)
  warpside_add_unit(warpside_tests service cli/line_values_test.cpp service/server_test.cpp service/wire_test.cpp)
  target_link_libraries(warpside_tests PRIVATE warpside_line_values warpside_service warpside_proto)
  set_property(TARGET warpside_tests PROPERTY USES_INTERNALS ON)
endif()

set(circl "WARPSIDE_CIRCL_VECTORS=${WARPSIDE_SHARED}/vectors/public/circl-csidh-512.json")
set(sidh "WARPSIDE_SIDH_VECTORS=${WARPSIDE_SHARED}/vectors/public/sidh.json")
set(program "$<TARGET_FILE:warpside_tests>")
set(kernel_suites "FieldTest*:CurveTest*:IsogenyTest*:ActionTest*:*Failure*.*:Faults.*:Pieces.*:Polynomials.*:Validation.*")
add_test(NAME host COMMAND ${program} --gtest_filter=-${kernel_suites}:Vectors*:*Gpu*)
if(WARPSIDE_SANITIZE MATCHES "address")
  # Leaves out what only repeats the same code for longer.
  add_test(NAME kernels COMMAND ${program}
           --gtest_filter=*ArithmeticEqualsGmp:*EveryShape:*RawActionsAmong*:*Ifma*NeverFails:Faults.*:Pieces.*:Polynomials.*:*Ifma.Simba*-*Gpu*)
  # The reference arithmetic allocates for every operation, and a stack trace for each would take minutes.
  set_tests_properties(kernels PROPERTIES ENVIRONMENT ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=4)
  add_test_if("${cudasim}" "${no_cudasim}" simulated.host ${cudasim} ${program} --gtest_filter=ActionTest/Gpu.R*:GpuRegrouping.*:GpuDevice.Mixed*)
elseif(NOT WARPSIDE_SANITIZE)
  add_test(NAME kernels COMMAND ${program} --gtest_filter=${kernel_suites}-*Gpu*)
  add_test(NAME vectors COMMAND ${program} --gtest_filter=Vectors*-*Gpu*:*.Long*)
  add_test(NAME vectors.long COMMAND ${program} --gtest_filter=Vectors*.Long*-*Gpu*)
  add_test(NAME gpu COMMAND ${program} --gtest_filter=*Gpu*)
  set_tests_properties(vectors.long gpu PROPERTIES ENVIRONMENT "${circl}")
  # GoogleTest succeeds even if every test skips.
  set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests.\n.  SKIPPED")
  # The simulator gives each block fresh shared memory, so no kernel can see what another left there.
  add_test_if("${cudasim}" "${no_cudasim}" simulated.kernels ${cudasim} ${program} --gtest_filter=*Gpu*:-Vectors*:GpuWiping.Shared*)
  add_test_if("${cudasim}" "${no_cudasim}" simulated.vectors ${cudasim} ${program} --gtest_filter=Vectors*Gpu*:-*Long*)
  add_test_if("${cudasim}" "${no_cudasim}" slow.simulated ${cudasim} ${program} --gtest_filter=*Gpu*.Long*)
  set_tests_properties(simulated.kernels simulated.vectors PROPERTIES LABELS long COST 500)
  set_tests_properties(vectors.long PROPERTIES LABELS long)
  set_tests_properties(slow.simulated PROPERTIES ENVIRONMENT "${circl}" TIMEOUT 10800)
endif()

# The tests of the programs need the packages of requirements.txt, which `make test` puts in .venv.
function(add_python_test name)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/python/test_")
  list(TRANSFORM ARGN APPEND ".py")
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/.venv/bin/python" -B -m pytest ${ARGN})
  list(POP_BACK cudasim simulator)
  set_tests_properties(${name} PROPERTIES TIMEOUT 1500 SKIP_REGULAR_EXPRESSION "(^|\n|= )[0-9]+ skipped in "
    ENVIRONMENT "WARPSIDE_BUILD=${PROJECT_BINARY_DIR};WARPSIDE_CUDASIM=${simulator};${sidh}")
endfunction()

if(WARPSIDE_SERVICE)
  add_python_test(programs commands formats service)
  add_python_test(operation access keys settings stream)
  add_python_test(failing_closed revocation secrets staying_up)
  add_python_test(chains chains)
  add_python_test(large_primes large_primes)
  add_python_test(own_sets own_sets)
  if(WARPSIDE_SANITIZE)
    # Python cannot load a sanitized library.
    set_property(TEST own_sets APPEND PROPERTY ENVIRONMENT "PYTEST_ADDOPTS=-k 'wrong or overflow or stored or held'")
    # The kernels' own tests take the largest steps under the sanitizer.
    set_property(TEST large_primes APPEND PROPERTY ENVIRONMENT "PYTEST_ADDOPTS=-k 'portable and not whole or refused'")
    # Where there is AVX-512, the server's variants run its kernels already.
    set_property(TEST chains APPEND PROPERTY ENVIRONMENT "PYTEST_ADDOPTS=-k 'not avx512'")
  endif()
  if(NOT WARPSIDE_SANITIZE)
    add_python_test(simulated.chains chains)
    set_property(TEST chains APPEND PROPERTY ENVIRONMENT "PYTEST_ADDOPTS=-k 'not gpu'")
    set_property(TEST simulated.chains APPEND PROPERTY ENVIRONMENT "PYTEST_ADDOPTS=-k gpu")
    add_python_test(under_load faults load client client_tls client_interrupts retries)
    add_python_test(packages packages c_library)
    add_python_test(python python_engine python_examples python_methods)
    add_python_test(wheel wheel)
    add_python_test(highctidh highctidh)
    add_python_test(go go)
    add_python_test(planner planner descriptions multiprime)
    add_python_test(machine_code sass)
    add_python_test(portability portability)
    add_python_test(recipes recipes)
    add_python_test(project layers build_options)
    add_python_test(simulated.programs simulated_gpu)
    add_python_test(without_gpu without_gpu)
    add_python_test(slow.programs larger_fields)
    set_tests_properties(machine_code simulated.chains simulated.programs wheel go PROPERTIES LABELS long)
    # They mostly wait, and so are best started first.
    set_tests_properties(under_load failing_closed operation PROPERTIES COST 100)
    set_tests_properties(slow.programs PROPERTIES TIMEOUT 7200)
  endif()
endif()
