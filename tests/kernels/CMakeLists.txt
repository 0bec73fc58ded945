motes_add_tests(kernels SOURCES kernels_test.cpp LIBRARIES motes_core)
