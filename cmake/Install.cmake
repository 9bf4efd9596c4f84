# `cmake --install`, find_package(warpside), pkg-config, and the Debian package.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/warpside")

set(libraries warpside)
if(NOT BUILD_SHARED_LIBS)
  list(APPEND libraries warpside_kernels warpside_params)
  set(pc_requires "libsodium libcrypto")
  set(pc_libraries "-lwarpside_kernels -lwarpside_params -lstdc++ -lm -pthread")
  if(WARPSIDE_CUDA)
    string(APPEND pc_libraries " -L${CUDAToolkit_LIBRARY_DIR} -lcudart")
  endif()
endif()
install(TARGETS ${libraries} EXPORT warpside INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY host/include/warpside TYPE INCLUDE)
install(FILES host/include/warpside.h TYPE INCLUDE)
file(RELATIVE_PATH prefix_from_pc_folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/warpside.pc.in warpside.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/warpside.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(EXPORT warpside NAMESPACE warpside:: FILE warpside-targets.cmake DESTINATION "${package_folder}")
configure_file(cmake/warpside-config.cmake.in warpside-config.cmake @ONLY)
write_basic_package_version_file(warpside-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/warpside-config.cmake" "${PROJECT_BINARY_DIR}/warpside-config-version.cmake"
        DESTINATION "${package_folder}")
install(FILES LICENSE TYPE DOC RENAME copyright)

# The build folder has the layout of an installation, so that both use the same search path for libraries. A path
# that CMake is to rewrite at installation ends in an empty entry, and the loader takes that for the current folder.
set(built_libraries "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
set_target_properties(warpside PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${built_libraries}" BUILD_WITH_INSTALL_RPATH ON)

if(WARPSIDE_SERVICE)
  install(TARGETS warpside_cli warpside_grpc)
  install(DIRECTORY proto/warpside DESTINATION "${CMAKE_INSTALL_DATADIR}/warpside/proto")
  set_target_properties(warpside_cli warpside_grpc PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET warpside_cli warpside_grpc APPEND PROPERTY INSTALL_RPATH
               "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}$<$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>:/warpside>")
endif()
if(WARPSIDE_CUDA)
  # Programs must start where there is no CUDA toolkit, so its runtime goes with them.
  get_filename_component(cudart "${CUDA_cudart_LIBRARY}" REALPATH)
  set(soname "libcudart.so.${CUDAToolkit_VERSION_MAJOR}")
  install(FILES "${cudart}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/warpside" RENAME "${soname}")
  file(MAKE_DIRECTORY "${built_libraries}/warpside")
  file(CREATE_LINK "${cudart}" "${built_libraries}/warpside/${soname}" SYMBOLIC)
  set_property(TARGET warpside APPEND PROPERTY INSTALL_RPATH "$ORIGIN/warpside")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Warpside project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Constant-time CSIDH group actions in batches, on GPUs and CPUs")
  set(CPACK_PACKAGE_DESCRIPTION "The warpside command and gRPC server, and the C and C++ library with its headers.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION net)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-scipy)  # for warpside-plan
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
