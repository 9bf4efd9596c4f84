# The planner, as the command warpside-plan.
include(GNUInstallDirs)

# It must build while a set still lacks its plan, so it links no catalog.
find_package(nlohmann_json REQUIRED)
add_executable(kernel_costs bench/kernel_costs.cpp bench/large_step_costs.cpp host/actions/shapes.cpp)
target_include_directories(kernel_costs PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(kernel_costs PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(kernel_costs PRIVATE -O1)

set(planner_folder "${CMAKE_INSTALL_DATADIR}/warpside/params")
set(costs_folder "${CMAKE_INSTALL_LIBEXECDIR}/warpside")
install(TARGETS kernel_costs DESTINATION "${costs_folder}" OPTIONAL)
install(DIRECTORY params/planner params/tools params/fields DESTINATION "${planner_folder}"
        FILES_MATCHING PATTERN "*.py" PATTERN "*.json" PATTERN __pycache__ EXCLUDE)
file(RELATIVE_PATH planner_from_commands "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/warpside/params")
file(RELATIVE_PATH costs_from_commands "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/warpside")
configure_file(params/planner/warpside-plan.in warpside-plan @ONLY)
install(PROGRAMS "${PROJECT_BINARY_DIR}/warpside-plan" TYPE BIN)
