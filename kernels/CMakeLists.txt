# The kernels are templates. The host compiles them for each back end.
add_library(warpside_kernels STATIC common/ct.cpp)
target_link_libraries(warpside_kernels PUBLIC warpside_params)
