motes_add_tests(geometry SOURCES geometry_test.cpp tessellate_test.cpp watertight_test.cpp
  LIBRARIES motes_core)
