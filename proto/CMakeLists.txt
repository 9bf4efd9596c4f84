# pkg-config finds both on every Debian and Ubuntu; their CMake packages are missing or incomplete on some.
pkg_check_modules(grpc REQUIRED IMPORTED_TARGET grpc++ grpc protobuf)
find_library(WARPSIDE_GRPC_REFLECTION grpc++_reflection HINTS ${grpc_LIBRARY_DIRS} REQUIRED)
find_program(WARPSIDE_PROTOC protoc REQUIRED)
find_program(WARPSIDE_GRPC_PLUGIN grpc_cpp_plugin REQUIRED)

set(folder "${PROJECT_BINARY_DIR}/generated/proto")
file(MAKE_DIRECTORY "${folder}")
add_library(warpside_proto STATIC)
foreach(name warpside chains)
  set(stem "${folder}/warpside/v1/${name}")
  add_custom_command(
    OUTPUT "${stem}.pb.cc" "${stem}.pb.h" "${stem}.grpc.pb.cc" "${stem}.grpc.pb.h"
    DEPENDS warpside/v1/warpside.proto warpside/v1/${name}.proto
    COMMAND "${WARPSIDE_PROTOC}" -I . "--cpp_out=${folder}" "--grpc_out=${folder}"
            "--plugin=protoc-gen-grpc=${WARPSIDE_GRPC_PLUGIN}" warpside/v1/${name}.proto
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  target_sources(warpside_proto PRIVATE "${stem}.pb.cc" "${stem}.grpc.pb.cc")
endforeach()
target_include_directories(warpside_proto SYSTEM PUBLIC "${folder}")
target_link_libraries(warpside_proto PUBLIC "${WARPSIDE_GRPC_REFLECTION}" PkgConfig::grpc)
