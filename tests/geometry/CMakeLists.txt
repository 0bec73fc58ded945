motes_add_tests(geometry SOURCES geometry_test.cpp tessellate_test.cpp LIBRARIES motes_core)
