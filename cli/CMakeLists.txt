find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(gmp REQUIRED IMPORTED_TARGET gmp)

# Apart from the command, so that tests can link it.
add_library(warpside_line_values STATIC exponent_text.cpp line_values.cpp)
target_link_libraries(warpside_line_values PUBLIC warpside_service PRIVATE warpside_kernels PkgConfig::sodium)

add_executable(warpside_cli
  bench.cpp bench_jobs.cpp chains.cpp commands.cpp convert.cpp failure.cpp io.cpp keys.cpp load/load.cpp load/mix.cpp
  load/report.cpp main.cpp options.cpp pipeline.cpp progress.cpp serve.cpp serve_options.cpp session.cpp)
set_target_properties(warpside_cli PROPERTIES OUTPUT_NAME warpside)
target_compile_definitions(warpside_cli PRIVATE WARPSIDE_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpside_cli PRIVATE
  warpside_line_values warpside_service CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog PkgConfig::gmp PkgConfig::sodium)
