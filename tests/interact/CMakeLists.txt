motes_add_tests(interact SOURCES grid_test.cpp links_test.cpp LIBRARIES motes_core)
