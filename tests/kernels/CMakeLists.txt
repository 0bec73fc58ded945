motes_add_tests(kernels SOURCES attribute_kernels_test.cpp kernels_test.cpp LIBRARIES motes_core)
target_sources(kernels_tests PRIVATE forces_test.cpp)
target_sources(kernels_tests PRIVATE steering_test.cpp)
