# Languages, flags and the libraries that several directories share.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # The library may end up in a shared one.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# -O3 makes the kernels larger and no faster.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# The wipes of the stack have large frames, which must not step over a guard page.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-fstack-clash-protection>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${WARPSIDE_WERROR}>>:-Werror>")
# Binding a function at its first call would save the vector registers, and any key in them, on the stack.
add_link_options(LINKER:-z,now)
if(WARPSIDE_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${WARPSIDE_SANITIZE};-fno-sanitize-recover=all;-g1>")
  add_link_options("-fsanitize=${WARPSIDE_SANITIZE}")
  # As its manual says, GCC gives this warning falsely for instrumented code.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>")
endif()
if(WARPSIDE_SANITIZE STREQUAL "memory")
  add_compile_definitions(WARPSIDE_MSAN)
  # From version 16, clang would also report a secret that is only passed to a function.
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
    add_compile_options(-fno-sanitize-memory-param-retval)
  endif()
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(WARPSIDE_FLAGS_ifma -mavx512f -mavx512ifma)
  set(WARPSIDE_FLAGS_avx2 -mavx2 -mfma -fno-fast-math)
  # A sanitizer finds nothing in code that does not run. MemorySanitizer is there for IFMA alone.
  if(WARPSIDE_SANITIZE STREQUAL "memory")
    unset(WARPSIDE_FLAGS_avx2)
    add_compile_definitions(WARPSIDE_WITHOUT_AVX2)
  elseif(WARPSIDE_SANITIZE)
    file(STRINGS /proc/cpuinfo has_ifma REGEX avx512ifma LIMIT_COUNT 1)
    if(NOT has_ifma)
      unset(WARPSIDE_FLAGS_ifma)
      add_compile_definitions(WARPSIDE_WITHOUT_IFMA)
    endif()
  endif()
endif()

if(WARPSIDE_CUDA)
  find_program(WARPSIDE_NVCC nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(WARPSIDE_NVCC)
    execute_process(COMMAND "${WARPSIDE_NVCC}" --version OUTPUT_VARIABLE nvcc_banner)
  endif()
  if(NOT nvcc_banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    set(WARPSIDE_CUDA OFF)
    message(NOTICE "No nvcc of CUDA 12 or later was found: building for the CPU only.")
  endif()
endif()
if(WARPSIDE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER "${WARPSIDE_NVCC}")
  endif()
  set(WARPSIDE_GPUS present CACHE STRING "The architectures that get machine code: present, all, or a list")
  include("${CMAKE_CURRENT_LIST_DIR}/GpuArchitectures.cmake")
  warpside_gpu_architectures(gpu_architectures "${WARPSIDE_GPUS}" ${WARPSIDE_FOR_OTHER_MACHINES})
  if(gpu_architectures)
    message(STATUS "GPU machine code for: ${gpu_architectures}")
  else()
    message(STATUS "No GPU machine code: a driver will compile the PTX when a card first runs it")
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(CMAKE_CUDA_STANDARD 20)
  # CMake learnt this flag in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${WARPSIDE_WERROR}>>:--Werror=all-warnings>")
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

# Adds sources that use `ifma` or `avx2`, on processors that may have it.
function(warpside_add_vector_sources target extension)
  if(WARPSIDE_FLAGS_${extension})
    target_sources(${target} PRIVATE ${ARGN})
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${WARPSIDE_FLAGS_${extension}})
  endif()
endfunction()

# Sets `result` to the flags that make machine code for those of the listed architectures that this nvcc knows.
function(warpside_machine_code_flags result)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE known)
  set(flags)
  foreach(number IN LISTS ARGN)
    if(known MATCHES "sm_${number}\n")
      list(APPEND flags --generate-code=arch=compute_80,code=sm_${number})
    endif()
  endforeach()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# Compiles the target's kernels once, to PTX for sm_80 and later, and from that to machine code for the
# listed architectures. A driver compiles the PTX for any other card.
function(warpside_set_gpu_code target)
  warpside_machine_code_flags(flags ${ARGN})
  list(PREPEND flags --generate-code=arch=compute_80,code=compute_80)
  # This mode is slow to write, and only drivers from 550 on read it. CUDA 12 promises to run on 525, and CUDA 13
  # needs 580.
  if(WARPSIDE_FOR_OTHER_MACHINES AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    list(APPEND flags --compress-mode=size)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags};-Xfatbin=-compress-all>")
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES OFF)
endfunction()
