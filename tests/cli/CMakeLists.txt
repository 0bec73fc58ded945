include(../support/Python.cmake)

set(mpi "")
if(MOTES_MPI)
  set(mpi mpi)
endif()
foreach(name farm claims checkpoints ${mpi} run play commands meshes examples caches merge profile readers
    bench compare init schema scene_text user_files shells manual process reruns effects materials
    recipes rule_language)
  add_test(NAME cli_${name} COMMAND ${python} -B -m unittest test_${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${name} PROPERTIES TIMEOUT 600 ENVIRONMENT MOTES=$<TARGET_FILE:motes_cli>)
endforeach()
if(MOTES_MPI)
  set_property(TEST cli_mpi APPEND PROPERTY ENVIRONMENT MPIRUN=${MPIEXEC_EXECUTABLE})
endif()
