motes_add_tests(kernels
  SOURCES births_test.cpp
    broadphase_test.cpp collide_test.cpp mesh_test.cpp columns_test.cpp crowd_test.cpp forces_test.cpp motion_test.cpp
    liquid_test.cpp pairs_test.cpp rules_test.cpp rule_functions_test.cpp
    solver_test.cpp spatial_test.cpp table_test.cpp
  LIBRARIES motes_core)
