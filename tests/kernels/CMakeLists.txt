motes_add_tests(kernels
  SOURCES attribute_kernels_test.cpp contacts_test.cpp forces_test.cpp kernels_test.cpp
    steering_test.cpp
  LIBRARIES motes_core)
