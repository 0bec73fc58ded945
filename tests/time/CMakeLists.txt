motes_add_tests(time SOURCES budget_test.cpp clock_test.cpp LIBRARIES motes_core)
