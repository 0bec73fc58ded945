motes_add_tests(spatial SOURCES grid_test.cpp LIBRARIES motes_core)
