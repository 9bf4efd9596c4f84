find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(gmp REQUIRED IMPORTED_TARGET gmp)

# Apart from the command, so that tests can link it.
add_library(warpside_line_values STATIC exponent_text.cpp line_values.cpp)
target_link_libraries(warpside_line_values PUBLIC warpside_service_base PRIVATE warpside_kernels PkgConfig::sodium)

add_library(warpside_commands OBJECT)
warpside_add_unit(warpside_commands options main.cpp options.cpp serve_options.cpp)
warpside_add_unit(warpside_commands commands
  bench.cpp bench_jobs.cpp chains.cpp commands.cpp convert.cpp curve_forms.cpp decimal.cpp failure.cpp io.cpp keys.cpp
  pem.cpp pipeline.cpp progress.cpp session.cpp sets.cpp)
target_compile_definitions(warpside_commands PRIVATE WARPSIDE_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpside_commands PUBLIC
  warpside_line_values CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog PkgConfig::gmp PkgConfig::sodium)

# grpc.h says why there are two programs.
add_executable(warpside_grpc)
warpside_add_unit(warpside_grpc grpc load/load.cpp load/mix.cpp load/report.cpp serve.cpp with_grpc.cpp)
set_target_properties(warpside_grpc PROPERTIES OUTPUT_NAME warpside-grpc)
target_link_libraries(warpside_grpc PRIVATE warpside_commands warpside_service)

add_executable(warpside_cli without_grpc.cpp)
set_target_properties(warpside_cli PROPERTIES OUTPUT_NAME warpside)
target_link_libraries(warpside_cli PRIVATE warpside_commands)
add_dependencies(warpside_cli warpside_grpc)
