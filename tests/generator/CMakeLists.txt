include(../support/Python.cmake)

add_executable(motes_probe probe.c)
add_executable(motes_game game/frame.c)
foreach(target motes_probe motes_game)
  motes_compile_options(${target})
  target_link_libraries(${target} PRIVATE motes::io m)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

foreach(name truths effects)
  add_test(NAME generator_${name} COMMAND ${python} -B -m unittest test_${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(generator_${name} PROPERTIES
    TIMEOUT 600 ENVIRONMENT MOTES_BUILD=${PROJECT_BINARY_DIR})
endforeach()
