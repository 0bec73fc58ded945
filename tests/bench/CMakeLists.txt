motes_add_tests(bench SOURCES peers_test.cpp LIBRARIES motes_workloads)
