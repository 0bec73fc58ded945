# Built and run by `.ci/run threads` alone.
add_executable(race_tests EXCLUDE_FROM_ALL races_test.cpp)
motes_test_compile_options(race_tests)
target_link_libraries(race_tests PRIVATE motes_test_main motes::motes)
