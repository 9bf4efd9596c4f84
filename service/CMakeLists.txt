pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull prometheus-cpp-core)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(spdlog REQUIRED)

add_library(warpside_service STATIC
  address.cpp callers.cpp client.cpp connections.cpp dispatcher.cpp file_watcher.cpp files.cpp handlers.cpp
  health.cpp identity.cpp key_file.cpp key_store.cpp listener.cpp log.cpp memory_budget.cpp memory_guard.cpp
  message_bytes.cpp metrics.cpp metrics_port.cpp probe_port.cpp refusal_log.cpp resources.cpp server.cpp
  server_limits.cpp shutdown.cpp socket.cpp status_codes.cpp stream.cpp text.cpp tls.cpp unary_call.cpp wire.cpp)
target_link_libraries(warpside_service PUBLIC warpside_of_program PRIVATE
  warpside_proto nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::prometheus PkgConfig::sodium spdlog::spdlog)
