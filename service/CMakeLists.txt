pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull prometheus-cpp-core)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(spdlog REQUIRED)

# What the command needs even when it computes in its own process. None of it uses gRPC.
add_library(warpside_service_base STATIC)
warpside_add_unit(warpside_service_base files files.cpp identity.cpp key_file.cpp log.cpp text.cpp)
target_link_libraries(warpside_service_base PUBLIC warpside_of_program PRIVATE
  nlohmann_json::nlohmann_json PkgConfig::sodium spdlog::spdlog)

add_library(warpside_service STATIC connections.cpp)  # Its linux/tcp.h clashes with netinet/tcp.h.
warpside_add_unit(warpside_service calls
  client.cpp handlers.cpp message_bytes.cpp metrics.cpp server.cpp status_codes.cpp stream.cpp unary_call.cpp wire.cpp)
warpside_add_unit(warpside_service ports
  address.cpp callers.cpp dispatcher.cpp file_watcher.cpp health.cpp key_store.cpp listener.cpp
  memory_budget.cpp memory_guard.cpp metrics_port.cpp probe_port.cpp refusal_log.cpp resources.cpp
  server_limits.cpp shutdown.cpp socket.cpp tls.cpp)
target_link_libraries(warpside_service PUBLIC warpside_service_base PRIVATE
  warpside_proto OpenSSL::Crypto PkgConfig::prometheus PkgConfig::sodium)
