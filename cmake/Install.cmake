# `cmake --install`, find_package(warpside), and the Debian package.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/warpside")

install(TARGETS warpside warpside_kernels warpside_params EXPORT warpside INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY host/include/warpside TYPE INCLUDE)
install(EXPORT warpside NAMESPACE warpside:: FILE warpside-targets.cmake DESTINATION "${package_folder}")
configure_file(cmake/warpside-config.cmake.in warpside-config.cmake @ONLY)
write_basic_package_version_file(warpside-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/warpside-config.cmake" "${PROJECT_BINARY_DIR}/warpside-config-version.cmake"
        DESTINATION "${package_folder}")
install(FILES LICENSE TYPE DOC RENAME copyright)

if(WARPSIDE_SERVICE)
  install(TARGETS warpside_cli)
  install(DIRECTORY proto/warpside DESTINATION "${CMAKE_INSTALL_DATADIR}/warpside/proto")
  set_property(TARGET warpside_cli APPEND PROPERTY INSTALL_RPATH
               "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}" "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}/warpside")
endif()
if(WARPSIDE_CUDA)
  # Programs must start where there is no CUDA toolkit, so its runtime goes with them.
  get_filename_component(cudart "${CUDA_cudart_LIBRARY}" REALPATH)
  install(FILES "${cudart}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/warpside" RENAME "libcudart.so.${CUDAToolkit_VERSION_MAJOR}")
  set_property(TARGET warpside APPEND PROPERTY INSTALL_RPATH "$ORIGIN/warpside")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Warpside project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Constant-time CSIDH group actions in batches, on GPUs and CPUs")
  set(CPACK_PACKAGE_DESCRIPTION "The warpside command and gRPC server, and the C++ library with its headers.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION net)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
