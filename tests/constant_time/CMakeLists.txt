if(WARPSIDE_SANITIZE AND NOT WARPSIDE_SANITIZE STREQUAL "memory")
  return()
endif()

add_executable(constant_time main.cpp)
if(WARPSIDE_SERVICE)
  target_link_libraries(constant_time PRIVATE warpside_line_values)
else()
  target_sources(constant_time PRIVATE ../../cli/exponent_text.cpp)
endif()
target_link_libraries(constant_time PRIVATE warpside_rigs)
set_property(TARGET constant_time PROPERTY USES_INTERNALS ON)

# Runs the check, and then shows that it reports the planted leak with these words.
function(add_constant_time_check condition reason backend mode report)
  set(command ${ARGN} "$<TARGET_FILE:constant_time>" ${backend})
  add_test_if("${condition}" "${reason}" constant_time.${backend} ${command} ${mode})
  add_test_if("${condition}" "${reason}" constant_time.${backend}.planted ${command} planted)
  set_tests_properties(constant_time.${backend}.planted PROPERTIES PASS_REGULAR_EXPRESSION "${report}")
  set_tests_properties(constant_time.${backend} constant_time.${backend}.planted PROPERTIES LABELS long)
endfunction()

# valgrind cannot run AVX-512.
if(WARPSIDE_SANITIZE)
  foreach(backend avx512 avx512-lone)
    add_constant_time_check(TRUE "" ${backend} all "use-of-uninitialized-value.*BranchesOnDummies")
  endforeach()
else()
  find_program(WARPSIDE_VALGRIND valgrind REQUIRED)
  set(valgrind "${WARPSIDE_VALGRIND}" --quiet --error-exitcode=99 --max-stackframe=4000000)
  add_constant_time_check(TRUE "" portable all "Conditional jump.*BranchesOnDummies" ${valgrind})
  add_constant_time_check(TRUE "" portable-adx all "Conditional jump.*BranchesOnDummies" ${valgrind})
  # valgrind computes fused multiply-adds in software.
  add_constant_time_check(TRUE "" avx2 quick "Conditional jump.*BranchesOnDummies" ${valgrind})
  set(report "secret_(branch|predicate)")
  # With that option, valgrind takes more of a sum's bits for secret, never fewer, and needs a quarter less time.
  set(simulator env VALGRIND_OPTS=--expensive-definedness-checks=no ${cudasim} --secrets)
  add_constant_time_check("${cudasim}" "${no_cudasim}" cuda brief "${report}" ${simulator})
  add_constant_time_check("${cudasim}" "${no_cudasim}" cuda-fp64 quick "${report}" ${simulator})
  add_test_if("${cudasim}" "${no_cudasim}" slow.constant_time.cuda ${simulator} "$<TARGET_FILE:constant_time>" cuda quick)
  # The longest tests start first. With one SM, the wipes of local memory take half the time.
  set_tests_properties(constant_time.cuda constant_time.cuda-fp64 slow.constant_time.cuda
                       PROPERTIES COST 1000 ENVIRONMENT CUDASIM_SMS=1)
  set_tests_properties(slow.constant_time.cuda PROPERTIES TIMEOUT 7200)
endif()
