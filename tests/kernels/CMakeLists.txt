motes_add_tests(kernels SOURCES attribute_kernels_test.cpp kernels_test.cpp LIBRARIES motes_core)
