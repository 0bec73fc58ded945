# Sets `python`. The first python3 on the PATH may be one that does not see the system's NumPy.
set(MOTES_PYTHON "" CACHE FILEPATH
  "A Python 3 with NumPy, PyYAML, jsonschema and Matplotlib, for the tests")
set(python "${MOTES_PYTHON}")
foreach(candidate /usr/bin/python3 python3)
  if(NOT python)
    execute_process(COMMAND ${candidate} -c "import jsonschema, matplotlib, numpy, yaml"
      RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set(python ${candidate})
    endif()
  endif()
endforeach()
if(NOT python)
  message(WARNING "The tests of the command will fail without "
    "python3-numpy, python3-yaml, python3-jsonschema and python3-matplotlib")
  set(python python3)
endif()
