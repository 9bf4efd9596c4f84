# It must build while a set still lacks its plan, so it links no catalog.
find_package(nlohmann_json REQUIRED)
add_executable(kernel_costs kernel_costs.cpp "${PROJECT_SOURCE_DIR}/host/shapes.cpp")
target_include_directories(kernel_costs PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(kernel_costs PRIVATE nlohmann_json::nlohmann_json)
