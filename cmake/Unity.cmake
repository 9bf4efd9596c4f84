# Apart from the kernels, most of the time that a file takes goes to its headers and their templates: those of gRPC,
# CLI11, nlohmann_json or the standard library. So files that share those are compiled together.

# Adds the sources to the target as one translation unit, in which their unnamed namespaces are one.
function(warpside_add_unit target unit)
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${unit})
  # GCC takes an included source for a header.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

  # Never built. It gives each source its own entry in compile_commands.json, for clang-tidy and editors.
  add_library(${target}_${unit}_apart OBJECT EXCLUDE_FROM_ALL ${ARGN})
  foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
    set_property(TARGET ${target}_${unit}_apart PROPERTY ${property} "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()
endfunction()
