add_executable(quickstart quickstart.c)
motes_compile_options(quickstart)
target_link_libraries(quickstart PRIVATE motes::motes)
if(MOTES_BUILD_TESTS)
  add_test(NAME examples.quickstart COMMAND quickstart)
  set_tests_properties(examples.quickstart PROPERTIES
    PASS_REGULAR_EXPRESSION "^20000 sparks drawn\n$")
endif()
