pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull prometheus-cpp-core)
find_package(spdlog REQUIRED)

add_library(warpside_service STATIC address.cpp client.cpp handlers.cpp metrics.cpp server.cpp wire.cpp)
target_link_libraries(warpside_service PUBLIC warpside PRIVATE warpside_proto PkgConfig::prometheus spdlog::spdlog)
