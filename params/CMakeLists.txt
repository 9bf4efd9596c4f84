# Makes a library of the fields and sets described in `folder`, which <path>.h declares. The rest are options of
# embed.py.
function(warpside_embed target folder path)
  file(GLOB inputs CONFIGURE_DEPENDS
    "${folder}/fields/*.json" "${folder}/sets/*.json" "${folder}/plans/*.json" "${PROJECT_SOURCE_DIR}/params/tools/*.py")
  set(output "${PROJECT_BINARY_DIR}/generated/${path}")
  add_custom_command(
    OUTPUT "${output}.cpp" DEPENDS ${inputs}
    COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/params/tools/embed.py"
            "${folder}" "${output}.cpp" --header ${path}.h ${ARGN}
    VERBATIM)
  add_library(${target} STATIC "${output}.cpp")
  target_include_directories(${target} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>")
endfunction()

warpside_embed(warpside_params "${CMAKE_CURRENT_SOURCE_DIR}" params/embedded)

file(GLOB inputs CONFIGURE_DEPENDS towers/*.json tower-plans/*.json tools/*.py)
set(output "${PROJECT_BINARY_DIR}/generated/params/chain_fields")
add_custom_command(
  OUTPUT "${output}.cpp" BYPRODUCTS "${output}.h" DEPENDS ${inputs}
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/tools/embed_chain_fields.py"
          "${CMAKE_CURRENT_SOURCE_DIR}" "${output}" ${WARPSIDE_TOWERS}
  VERBATIM)
target_sources(warpside_params PRIVATE "${output}.cpp")
