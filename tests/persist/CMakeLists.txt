motes_add_tests(persist
  SOURCES migration_test.cpp snapshot_test.cpp
  LIBRARIES motes::motes
  ARGUMENTS ~[bits])
add_test(NAME persist.bits COMMAND ${MOTES_TEST_LAUNCHER} $<TARGET_FILE:persist_tests> [bits])

add_executable(tagged_test tagged_test.c)
motes_compile_options(tagged_test)
target_link_libraries(tagged_test PRIVATE motes_core)
add_test(NAME persist.tagged COMMAND ${MOTES_TEST_LAUNCHER} $<TARGET_FILE:tagged_test>)
