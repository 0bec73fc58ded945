motes_add_tests(bench SOURCES peers_test.cpp LIBRARIES motes_workloads)
if(TARGET motes_mesh_rain)
  target_sources(bench_tests PRIVATE mesh_rain_test.cpp)
  target_link_libraries(bench_tests PRIVATE motes_mesh_rain)
endif()

include(../support/Python.cmake)
add_test(NAME bench_measuring COMMAND ${python} -B -m unittest test_measuring
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
