# The library of the Python package, when pip builds it. Include this before Toolchain.cmake.

# Someone who typed `pip install` has not read the list of what the build needs, so name all that is missing.
find_package(PkgConfig QUIET)
find_package(OpenSSL QUIET COMPONENTS Crypto)
find_package(nlohmann_json QUIET)
set(missing)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(sodium_for_wheel QUIET libsodium)
  if(NOT sodium_for_wheel_FOUND)
    list(APPEND missing libsodium)
  endif()
else()
  list(APPEND missing pkg-config)
endif()
if(NOT OPENSSL_FOUND)
  list(APPEND missing OpenSSL)
endif()
if(NOT nlohmann_json_FOUND)
  list(APPEND missing nlohmann_json)
endif()
if(missing)
  list(JOIN missing " and " missing)
  message(FATAL_ERROR "Warpside cannot be built without ${missing}. Install what it needs, and try again:\n"
    "  Debian, Ubuntu:  sudo apt install g++ pkg-config libsodium-dev libssl-dev nlohmann-json3-dev\n"
    "  Fedora:          sudo dnf install gcc-c++ pkgconf libsodium-devel openssl-devel json-devel\n"
    "The client alone needs none of these: add #subdirectory=clients/python to the git URL.")
endif()

function(warpside_install_into_wheel)
  # A wheel cannot hold symbolic links, so the file has no version in its name.
  set_property(TARGET warpside PROPERTY VERSION)
  set_property(TARGET warpside PROPERTY SOVERSION)
  install(TARGETS warpside LIBRARY DESTINATION warpside COMPONENT wheel)
  if(WARPSIDE_CUDA)
    get_filename_component(cudart "${CUDA_cudart_LIBRARY}" REALPATH)
    install(FILES "${cudart}" DESTINATION warpside RENAME "libcudart.so.${CUDAToolkit_VERSION_MAJOR}" COMPONENT wheel)
    set_property(TARGET warpside PROPERTY INSTALL_RPATH "$ORIGIN")
  elseif("$CACHE{WARPSIDE_CUDA}")  # pip hides the notice that the build is for the CPU only.
    message(FATAL_ERROR "WARPSIDE_CUDA is on, but no nvcc of CUDA 12 or later was found. Set CUDA_HOME.")
  endif()
endfunction()
cmake_language(DEFER CALL warpside_install_into_wheel)
