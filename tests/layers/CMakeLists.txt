include(../support/Python.cmake)
add_test(NAME layers COMMAND ${python} -B check_layers.py
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME layers_checker COMMAND ${python} -B -m unittest test_check_layers
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
