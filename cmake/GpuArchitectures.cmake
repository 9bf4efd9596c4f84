# Sets `result` to the architectures, such as 90, that a value of WARPSIDE_GPUS stands for.
function(warpside_gpu_architectures result setting is_for_other_machines)
  set(numbers ${setting})
  if(setting STREQUAL "all" OR (setting STREQUAL "present" AND is_for_other_machines))
    set(numbers 80 86 90 100 120)  # For sm_89, ptxas makes the same instructions as for sm_86, whose code it runs.
  elseif(setting STREQUAL "present")
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE listing RESULT_VARIABLE failure ERROR_QUIET TIMEOUT 20)
    set(numbers)
    if(NOT failure)
      string(REGEX MATCHALL "[0-9]+\\.[0-9]" numbers "${listing}")
      string(REPLACE "." "" numbers "${numbers}")
      list(FILTER numbers EXCLUDE REGEX "^[0-7].$")  # The kernels need sm_80.
      list(REMOVE_DUPLICATES numbers)
    endif()
  elseif(NOT setting MATCHES "^[0-9;]*$")
    message(FATAL_ERROR "WARPSIDE_GPUS is '${setting}'. It must be present, all, or numbers such as 90 or 80;90.")
  endif()
  set(${result} "${numbers}" PARENT_SCOPE)
endfunction()
